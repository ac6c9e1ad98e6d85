from typing import Any

from django.core.management.base import CommandError, CommandParser

from mailqueue.management.base import QueueCommand
from mailqueue.management.selection import add_selection, selection
from mailqueue.models import State
from mailqueue.queue import actions, controls


class Command(QueueCommand):
    help = "Cancel pending or failed mail; `retry` undoes it. Exits 1 if nothing was cancelled."

    def add_arguments(self, parser: CommandParser) -> None:
        add_selection(parser, [State.PENDING, State.FAILED])

    def handle(self, **options: Any) -> None:
        if not (count := actions.cancel(selection(options), self.actor)):
            raise CommandError("No matching mail is pending or failed.")
        controls.finish_draining()
        self.stdout.write(f"Cancelled: {count}.")
