from typing import Any

from mailqueue import controls
from mailqueue.management.base import QueueCommand


class Command(QueueCommand):
    help = "Stop sending until `resume`. New mail is still accepted, and waits."

    def handle(self, **options: Any) -> None:
        controls.pause(self.actor)
        self.stdout.write("Sending is paused.")
