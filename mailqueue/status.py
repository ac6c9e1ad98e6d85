"""The queue at a glance, in a fixed number of quick queries."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Sum

from mailqueue import clock, holds, ledger, restore
from mailqueue import gate as gates
from mailqueue.models import Gate, Mail, Settings, State, Tally, Worker

WORKER_SILENT_AFTER = timedelta(minutes=3)


@dataclass(frozen=True)
class CapUse:
    window: str
    cap: int  # 0 where that cap is off
    used: int
    direct: int  # what the shop sent itself in the window, whether or not `used` counts it


@dataclass(frozen=True)
class Status:
    now: datetime
    settings: Settings
    gate: Gate
    counts: dict[str, int]
    hold: holds.Hold | None
    caps: list[CapUse]
    # When the next due mail may go; None if none is due.
    opening: gates.Opening | None
    oldest_waiting_since: datetime | None
    heartbeat_at: datetime | None

    @property
    def waiting(self) -> int:
        return self.counts[State.PENDING] + self.counts[State.SENDING]

    @property
    def worker_is_silent(self) -> bool:
        return not self.heartbeat_at or self.now - self.heartbeat_at > WORKER_SILENT_AFTER

    @property
    def pace(self) -> int:
        return gates.pace(self.gate, self.settings)


def current() -> Status:
    settings, gate = Settings.load(), read_gate()
    next_mail = Mail.objects.due(gate.now).first()
    oldest = Mail.objects.waiting().order_by("waiting_since")
    return Status(
        now=gate.now,
        settings=settings,
        gate=gate,
        counts=counts(),
        hold=holds.current(gate),
        caps=[cap_use(gate, settings, window) for window in gates.LENGTHS],
        opening=gates.opening(gate, settings, next_mail) if next_mail else None,
        oldest_waiting_since=oldest.values_list("waiting_since", flat=True).first(),
        heartbeat_at=Worker.load().heartbeat_at,
    )


def read_gate() -> Gate:
    """The gate without its lock, which looking should not cost the sender."""
    newest_attempt = restore.remembered()
    gate = Gate.load()
    gate.now = clock.now()
    if restore.is_behind(gate, newest_attempt):
        with Gate.locked() as gate:
            restore.check(gate)
    return gate


def counts() -> dict[str, int]:
    unsent = Mail.objects.filter(state__in=[state for state in State if state != State.SENT])
    found = dict(unsent.order_by().values_list("state").annotate(Count("pk")))
    tally = Tally.objects.aggregate(
        ever=Sum("sent", default=0), gone=Sum("sent_deleted", default=0)
    )
    found[State.SENT] = tally["ever"] - tally["gone"]
    return {state: int(found.get(state, 0)) for state in State.values}


def cap_use(gate: Gate, settings: Settings, window: str) -> CapUse:
    use = ledger.use_since(gate, gate.now - gates.LENGTHS[window])
    used = use.counted(gates.counts_direct(settings, window))
    return CapUse(window, getattr(settings, f"per_{window}"), used, use.direct)
