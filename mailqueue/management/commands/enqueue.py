import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from mailqueue import limits, tasks
from mailqueue.intake import eml, enqueue
from mailqueue.management.base import QueueCommand
from mailqueue.management.selection import order_number
from mailqueue.queue.store import NewMail
from mailqueue.schema import Malformed


class Command(QueueCommand):
    help = (
        "Queue .eml files, with the envelope taken from their headers. A file that was queued"
        " before, Message-ID and all, is a duplicate. Exits 1 if any was rejected; the rest are"
        " queued."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="- is standard input")
        parser.add_argument("--kind", help="the mails' kind, which gives their priority")
        parser.add_argument("--order", type=order_number, help="the order that they belong to")

    def handle(self, *, files: list[str], **options: Any) -> None:
        batch: list[tuple[str, NewMail]] = []
        weight = rejected = 0
        for name in files:
            try:
                mail = eml.read(contents(name), kind=options["kind"], order_id=options["order"])
            except (Malformed, OSError) as error:
                self.stderr.write(f"{name}: rejected: {getattr(error, 'strerror', error)}")
                rejected += 1
                continue
            batch.append((name, mail))
            weight += len(mail.packed)
            if len(batch) == limits.MAX_MAILS_A_REQUEST or weight > limits.MAX_REQUEST_BYTES:
                self.store(batch)
                batch, weight = [], 0
        self.store(batch)
        if rejected:
            raise CommandError(f"{rejected} of {len(files)} files were not queued.")

    def store(self, batch: list[tuple[str, NewMail]]) -> None:
        if queued := enqueue.add([mail for _, mail in batch]):
            tasks.wake()
        for name, mail in batch:
            result = "queued" if queued.pop(mail.uuid, None) else "duplicate"
            self.stdout.write(f"{name}: {result} {mail.uuid}")


def contents(name: str) -> bytes:
    if name == "-":
        return sys.stdin.buffer.read(limits.MAX_MAIL_BYTES + 1)
    with Path(name).open("rb") as file:
        return file.read(limits.MAX_MAIL_BYTES + 1)
