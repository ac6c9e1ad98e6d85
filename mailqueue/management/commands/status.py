import json
from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser
from django.core.serializers.json import DjangoJSONEncoder

from mailqueue.management.base import QueueCommand, utc
from mailqueue.monitoring import problems
from mailqueue.monitoring.account_status import AccountStatus
from mailqueue.monitoring.status import Status


class Command(QueueCommand):
    help = "Show the mode, the counts, the use of each cap, and why mail waits."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="print JSON, for programs")

    def handle(self, **options: Any) -> None:
        if options["json"]:
            self.stdout.write(json.dumps(as_json(Status()), cls=DjangoJSONEncoder, indent=2))
        else:
            for label, text in as_text(Status()):
                self.stdout.write(f"{label + ':':<9}{text}")


def as_json(status: Status) -> dict[str, Any]:
    return {
        "mode": status.queue.settings.mode,
        "counts": status.counts,
        **hold_and_caps(status.main),
        "accounts": [
            {"name": each.account.name, "use": each.account.use, **hold_and_caps(each)}
            for each in status.accounts
        ],
        "done_at": status.forecast.finish(),
        "heartbeat_at": status.heartbeat_at,
        "problems": [
            {"code": p.code, "level": p.level.name.lower(), "text": p.text, "remedy": p.remedy}
            for p in problems.find(status)
        ],
    }


def hold_and_caps(account: AccountStatus) -> dict[str, Any]:
    hold = account.hold
    return {
        "hold": hold and {"reason": hold.reason, "until": hold.until, "reply": hold.reply},
        "caps": {use.window: {"cap": use.cap, "used": use.used} for use in account.caps},
    }


def as_text(status: Status) -> Iterator[tuple[str, str]]:
    yield "Mode", status.queue.settings.mode
    yield "Mails", ", ".join(f"{count} {name}" for name, count in status.counts.items())
    for each in status.accounts:
        if len(status.accounts) > 1:
            yield "Account", f"{each.account.name} ({each.account.use})"
        yield from account_as_text(each)
    if (opening := status.opening) and opening.is_far and not status.main.hold:
        yield "Waiting", f"the {opening.full_window} cap is full until {utc(opening.at)}"
    if not status.queue.paused_at and (done_at := status.forecast.finish()):
        yield "Done", f"about {utc(done_at)}"
    if status.heartbeat_at:
        yield "Worker", f"last ran {utc(status.heartbeat_at)}"
    for problem in problems.find(status):
        yield problem.level.name.capitalize(), str(problem)


def account_as_text(account: AccountStatus) -> Iterator[tuple[str, str]]:
    yield "Caps", ", ".join(f"{u.used} of {u.cap} this {u.window}" for u in account.caps if u.cap)
    if hold := account.hold:
        until = utc(hold.until) if hold.until else "`resume`"
        yield "Hold", f"{hold.reason} until {until}" + (f": {hold.reply!r}" if hold.reply else "")
