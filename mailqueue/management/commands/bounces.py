import os
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from mailqueue import outages, tasks
from mailqueue.bounces import locations, mailbox, matching
from mailqueue.bounces.effects import StillSending
from mailqueue.bounces.locations import Unreadable
from mailqueue.bounces.reports import Result
from mailqueue.intake import eml
from mailqueue.management.base import QueueCommand, UsageError
from mailqueue.models import Account
from mailqueue.schema import Malformed


class Command(QueueCommand):
    help = "Read bounces: from the accounts' mailboxes now, or from these .eml or mbox files."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="*", metavar="FILE", help="- is standard input")

    def handle(self, *, files: list[str], **options: Any) -> None:
        self.results: list[Result] = []
        try:
            self.read_files(files) if files else self.read_mailboxes()
        finally:
            if Result.QUEUED_AGAIN in self.results:
                tasks.wake()

    def read_mailboxes(self) -> None:
        errors = []
        for account in Account.objects.all():
            box = locations.mailbox_of(account)
            try:
                found = mailbox.read(box) if box.enabled else None
            except Unreadable as error:
                errors.append(f"{account}: {error}")
                continue
            self.results += found or []
            counts = ", ".join(f"{count} {result}" for result, count in (found or {}).items())
            nothing = "no mailbox is read; see `mailbox`" if found is None else "no new bounces"
            self.stdout.write(f"{account}: {counts or nothing}")
        if errors:
            raise CommandError("\n".join(errors))

    def read_files(self, names: list[str]) -> None:
        errors = []
        for name in names:
            try:
                data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
                for message in eml.messages(data):
                    self.results.append(matching.take_notice(message))
                    self.stdout.write(f"{name}: {self.results[-1]}")
            except (OSError, Malformed) as error:
                errors.append(f"{name}: {getattr(error, 'strerror', error)}")
            except (StillSending, *outages.Unavailable):
                # With this status, a mail server that pipes the bounce here tries again later.
                text = f"{name}: the mail is being sent, or the database is away. Try again."
                raise CommandError(text, returncode=os.EX_TEMPFAIL) from None
        if errors:
            raise UsageError("\n".join(errors))
