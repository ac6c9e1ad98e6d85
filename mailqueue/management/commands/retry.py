from typing import Any

from django.core.management.base import CommandError, CommandParser

from mailqueue import tasks
from mailqueue.management.base import QueueCommand
from mailqueue.management.selection import add_selection, selection
from mailqueue.models import State
from mailqueue.queue import actions


class Command(QueueCommand):
    help = (
        "Put failed or cancelled mail back in the queue, or end a mail's back-off. Recipients who"
        " have the mail do not get it again. Exits 1 if nothing could be retried."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        add_selection(parser, [State.FAILED, State.CANCELLED, State.PENDING])

    def handle(self, **options: Any) -> None:
        if not (count := actions.retry(selection(options), self.actor)):
            raise CommandError("No matching mail can be retried. Sent and account mail never can.")
        tasks.wake()
        self.stdout.write(f"Back in the queue: {count}.")
