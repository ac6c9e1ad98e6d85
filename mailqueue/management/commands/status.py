import json
from datetime import datetime
from typing import Any

from django.core.management.base import CommandParser
from django.core.serializers.json import DjangoJSONEncoder

from mailqueue import status
from mailqueue.forecast import Forecast
from mailqueue.management.base import QueueCommand


class Command(QueueCommand):
    help = "Show the mode, the counts, the use of each cap, and why mail waits."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="print JSON, for programs")

    def handle(self, **options: Any) -> None:
        state = status.current()
        done_at = Forecast(state.gate, state.settings).finish()
        if options["json"]:
            self.stdout.write(json.dumps(as_json(state, done_at), cls=DjangoJSONEncoder, indent=2))
        else:
            for label, text in as_text(state, done_at):
                self.stdout.write(f"{label + ':':<9}{text}")


def as_json(state: status.Status, done_at: datetime | None) -> dict[str, Any]:
    hold = state.hold
    return {
        "mode": state.settings.mode,
        "counts": state.counts,
        "hold": hold and {"reason": hold.reason, "until": hold.until, "reply": hold.reply},
        "caps": {use.window: {"cap": use.cap, "used": use.used} for use in state.caps},
        "done_at": done_at,
        "heartbeat_at": state.heartbeat_at,
    }


def as_text(state: status.Status, done_at: datetime | None) -> list[tuple[str, str]]:
    gate = state.gate
    lines = [
        ("Mode", state.settings.mode),
        ("Mails", ", ".join(f"{count} {name}" for name, count in state.counts.items())),
        ("Caps", ", ".join(f"{u.used} of {u.cap} this {u.window}" for u in state.caps if u.cap)),
    ]
    if gate.restored_through:
        text = "paused after a restored backup; run `resume`, or `resume --cancel-revived`"
        lines.append(("Hold", text))
    elif hold := state.hold:
        until = f"until {shown(hold.until)}" if hold.until else "until `resume`"
        lines.append(
            ("Hold", f"{hold.reason} {until}" + (f": {hold.reply!r}" if hold.reply else ""))
        )
    elif state.opening and state.opening.is_far:
        opening = state.opening
        lines.append(
            ("Waiting", f"the {opening.full_window} cap is full until {shown(opening.at)}")
        )
    if state.pace < state.settings.per_minute:
        lines.append(("Pace", f"slowed to {state.pace} a minute after the server's throttle"))
    if gate.advised_cap:
        lines.append(
            ("Advice", f"`configure --per-{gate.advised_window} {gate.advised_cap}` would fit")
        )
    if done_at and not gate.paused_at:
        lines.append(("Done", f"about {shown(done_at)}"))
    seen = f"last ran {shown(state.heartbeat_at)}" if state.heartbeat_at else "has never run"
    lines.append(("Worker", seen + ("; start `serve`" if state.worker_is_silent else "")))
    return lines


def shown(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC"
