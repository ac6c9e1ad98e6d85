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
        said = [f"Mails erased: {privacy.erase(address, self.actor, keys)}."]
        if person.carbon_copies:
            said.append(f"Taken off waiting mails to others: {len(person.carbon_copies)}.")
        if person.is_the_shop:
            said.append("This is the shop's own address, so other people's mail still gives it.")
        elif not is_known:
            said.append("Nothing was found.")
        self.stdout.write(" ".join(said))
