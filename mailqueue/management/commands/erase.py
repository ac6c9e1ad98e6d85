from typing import Any

from django.core.management.base import CommandParser

from mailqueue.management.base import QueueCommand, UsageError
from mailqueue.queue import mentions, privacy
from mailqueue.queue.person import Person


class Command(QueueCommand):
    help = (
        "Delete all mail and log lines to or about one person, waiting mail included."
        " This cannot be undone."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", metavar="ADDRESS", help="the person's mail address")

    def handle(self, *, address: str, **options: Any) -> None:
        try:
            person = Person(address)
        except ValueError as error:
            raise UsageError(error) from None
        is_known = (keys := mentions.mails(person)) or privacy.has_traces(person)
        count = privacy.erase(address, self.actor, keys)
        self.stdout.write(f"Mails erased: {count}.{'' if is_known else ' Nothing was found.'}")
