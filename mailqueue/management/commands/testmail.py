from typing import Any

from django.core.management.base import CommandError, CommandParser

from mailqueue import tasks
from mailqueue.management.accounts import account_named
from mailqueue.management.base import QueueCommand, UsageError
from mailqueue.models import Account, State
from mailqueue.schema import Malformed
from mailqueue.sender import test_mail


class Command(QueueCommand):
    help = (
        "Send one test mail now, inside the caps, and show the server's reply. Exits 1 if unsent."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", metavar="FROM", help="the address that the shop sends from")
        parser.add_argument("target", metavar="TO", help="an address of yours")
        parser.add_argument(
            "--account", metavar="NAME", default=Account.MAIN, help="the account to test (main)"
        )

    def handle(self, *, source: str, target: str, account: str, **options: Any) -> None:
        try:
            mail = test_mail.send(source, target, self.actor, account_named(account).name)
        except Malformed as error:
            raise UsageError(error) from None
        tasks.wake()
        if mail.state == State.PENDING:
            raise CommandError("A cap is full. The test mail is queued, and goes next.")
        if mail.state != State.SENT:
            raise CommandError(f"Not sent: {mail.reply}\n{mail.explanation}")
        self.stdout.write(f"Sent: {mail.reply}")
