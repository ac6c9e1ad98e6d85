"""Decides when the next mail may go: evenly spaced, and inside every cap."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from mailqueue import ledger
from mailqueue.models import Gate, Mail, Priority, Settings

LENGTHS = {"minute": timedelta(minutes=1), "hour": timedelta(hours=1), "day": timedelta(days=1)}
LOW_PRIORITY_SHARE = 0.8
# A slot missed by more than this was not missed by a busy sender: the queue stood idle.
IDLE_AFTER = timedelta(seconds=1)
SLOWED_PACE_DOUBLES_EVERY = timedelta(minutes=15)


@dataclass(frozen=True)
class Window:
    name: str
    cap: int
    with_direct: bool

    @property
    def length(self) -> timedelta:
        return LENGTHS[self.name]


@dataclass(frozen=True)
class Opening:
    """When an envelope of `size` recipients may go, and the window that delays it, if any."""

    at: datetime
    size: int
    full_window: str = ""

    @property
    def is_far(self) -> bool:
        """The hour's or the day's cap is what delays it."""
        return self.full_window in {"hour", "day"}


def counts_direct(settings: Settings, window: str) -> bool:
    """The shop reports its own mail up to a minute late, too late for the minute's cap."""
    return settings.count_direct_mail and window != "minute"


def windows(settings: Settings, priority: int = Priority.NORMAL) -> list[Window]:
    """The caps that are switched on, shortest first."""
    share = LOW_PRIORITY_SHARE if priority == Priority.LOW else 1
    caps = {
        "minute": settings.per_minute,
        "hour": settings.per_hour * share,
        "day": settings.per_day * share,
    }
    return [
        Window(name, max(1, int(cap)), counts_direct(settings, name))
        for name, cap in caps.items()
        if cap
    ]


def pace(gate: Gate, settings: Settings) -> int:
    """Mails a minute: the cap, or less for a while after the server has throttled us."""
    if not gate.slowed_per_minute:
        return settings.per_minute
    doublings = (gate.now - gate.slowed_at) // SLOWED_PACE_DOUBLES_EVERY if gate.slowed_at else 0
    return min(settings.per_minute, gate.slowed_per_minute << max(0, min(doublings, 20)))


def next_slot(gate: Gate, settings: Settings) -> datetime:
    if gate.slot_at is None:
        return gate.now - LENGTHS["minute"]
    return gate.slot_at + LENGTHS["minute"] * min(1, gate.slot_size / pace(gate, settings))


def opening(gate: Gate, settings: Settings, mail: Mail, *, spaced: bool = True) -> Opening:
    """When this mail's next envelope may go."""
    caps = windows(settings, mail.priority)
    size = min(mail.unsent, *(window.cap for window in caps))
    at, full_window = gate.now, ""
    for window in caps:
        keep = window.cap - gate.claimed - size
        if keep < 0:
            # Open claims fill it. They end no sooner than now, or turn out to use no allowance.
            room = gate.now + LENGTHS["minute"]
        else:
            room = ledger.room_at(gate, window.length, keep, with_direct=window.with_direct)
        if room > at:
            at, full_window = room, window.name
    if spaced and (slot := next_slot(gate, settings)) > at:
        return Opening(slot, size)
    return Opening(at, size, full_window)


def take_slot(gate: Gate, settings: Settings, size: int) -> None:
    """Count from the slot rather than from now, so that a late start costs no throughput."""
    late = gate.now - next_slot(gate, settings)
    interval = LENGTHS["minute"] / pace(gate, settings)
    carried = min(late, interval) if timedelta(0) < late <= IDLE_AFTER else timedelta(0)
    gate.slot_at, gate.slot_size = gate.now - carried, size
