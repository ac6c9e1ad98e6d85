import json
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.core.serializers.json import DjangoJSONEncoder

from mailqueue.management.base import QueueCommand, UsageError, utc
from mailqueue.models import Listener, Notifier, StockEvent
from mailqueue.monitoring.problems import of_restock
from mailqueue.monitoring.status import Status
from mailqueue.restock import listener, notifiers
from mailqueue.shop import tables


class Command(QueueCommand):
    help = (
        "Record the stock changes that an import made, for the shop's back-in-stock notifiers."
        " Run it when the import has ended."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_mutually_exclusive_group().add_argument
        add(
            "--scheduled",
            action="store_true",
            help="for cron, every minute: record only what two scans five minutes apart agree on",
        )
        add("--status", action="store_true", help="show the counts, notifiers and warnings")
        add("--json", action="store_true", help="the status as JSON, for programs")
        add("--retry", action="store_true", help="retry the changes that failed or aged out")
        add("--on", metavar="NOTIFIER", help="tell this notifier of changes")
        add("--off", metavar="NOTIFIER", help="stop telling this notifier of changes")

    def handle(self, **options: Any) -> None:
        if options["scheduled"]:
            listener.run_scheduled()
        elif options["json"]:
            self.stdout.write(json.dumps(state(), cls=DjangoJSONEncoder, indent=2))
        elif options["status"]:
            self.show(state())
        elif options["retry"]:
            count = listener.retry(StockEvent.objects.all(), self.actor)
            self.stdout.write(f"Stock changes put back in the queue: {count}.")
        elif given := [name for name in ("on", "off") if options[name] is not None]:
            listener.switch(named(options[given[0]]), given == ["on"], self.actor)
            self.show(state())
        else:
            self.scan()

    def scan(self) -> None:
        try:
            done = listener.run_now()
        except tables.Unreadable as error:
            raise CommandError(str(error)) from error
        self.stdout.write(
            f"Products seen for the first time: {done.new_products}. Changed: {done.moves}."
            f" Changes queued for notifiers: {done.events}."
        )
        if not Notifier.objects.filter(active=True, enabled=True).exists():
            self.stderr.write("No back-in-stock notifier is active and on, so nobody is told.")
        for problem in of_restock.find(Status()):
            self.stderr.write(str(problem))

    def show(self, now: dict[str, Any]) -> None:
        scanned = utc(now["scanned_at"]) if now["scanned_at"] else "never"
        lines = [
            ("Changes", ", ".join(f"{count} {name}" for name, count in now["counts"].items())),
            ("Scanned", scanned),
            *(("Notifier", f"{key}: {text or 'on'}") for key, text in now["notifiers"].items()),
            *(("Warning", text) for text in [now["problem"], *now["warnings"]] if text),
        ]
        for label, text in lines:
            self.stdout.write(f"{label + ':':<10}{text}")


def state() -> dict[str, Any]:
    status = Status()
    return {
        "counts": StockEvent.objects.counts(),
        "scanned_at": Listener.load().scanned_at,
        "notifiers": {notifier.key: text for notifier, text in notifiers.obstacles().items()},
        "stalled": notifiers.is_stalled(status.now),
        "problem": tables.why_unreadable(),
        "warnings": [str(problem) for problem in of_restock.find(status)],
    }


def named(key: str) -> Notifier:
    known = {notifier.key: notifier for notifier in Notifier.objects.all()}
    if notifier := known.get(key.strip().lower()):
        return notifier
    raise UsageError(f"The shop has no notifier {key!r}. It has: {', '.join(known) or 'none'}.")
