"""When one account could serve each place in a queue, going by its caps and its ledger."""

import sys
from bisect import bisect_left
from datetime import datetime, timedelta
from functools import cached_property
from itertools import pairwise

from django.db.models import F

from mailqueue.accounts import ledger
from mailqueue.models import Account
from mailqueue.models.window import Window

# The ledger is sampled, so that a forecast costs the same however busy the day was.
SAMPLES_A_WINDOW = 200
# A slow server's pace is taken from this many attempts, none older than this.
PACE_ATTEMPTS = 100
PACE_PERIOD = timedelta(minutes=10)
# A pace within this factor of the gate's is the gate's.
JITTER = 1.2


class Projection:
    def __init__(self, account: Account, now: datetime, due_since: datetime) -> None:
        self.account, self.now, self.due_since = account, now, due_since
        self.histories: dict[str, list[tuple[int, datetime]]] = {}

    @cached_property
    def usage(self) -> dict[str, ledger.Usage]:
        return ledger.usage(self.account, self.account.windows(), self.now)

    @cached_property
    def interval(self) -> timedelta:
        """Between two recipients: as the gate allows, or as measured if the server is slower."""
        account = self.account
        # With no mail being sent, it is not the server that sets the pace.
        if not account.claimed:
            return account.interval
        recent = ledger.after(account, max(self.due_since, self.now - PACE_PERIOD))
        newest = [entry for entry in recent.reverse()[:PACE_ATTEMPTS] if not entry.direct_uuid]
        gaps = sorted((a.ended_at - b.ended_at, a.recipients) for a, b in pairwise(newest))
        # The longest gap may have been a pause, a hold or a full cap.
        if not (usual := gaps[:-1]):
            return account.interval
        spent = sum((gap for gap, _ in usual), timedelta())
        measured = spent / max(1, sum(count for _, count in usual))
        return measured if measured > account.interval * JITTER else account.interval

    def room(self, priority: int) -> int:
        """How many more recipients its hour and day take."""
        rooms = (w.cap - self.usage[w.name].counted(w) for w in self.account.windows(priority)[1:])
        return max(0, min(rooms, default=sys.maxsize))

    def time_of(self, place: int, priority: int) -> datetime:
        return self.limited(place, self.account.windows(priority)[1:])

    def limited(self, place: int, windows: list[Window]) -> datetime:
        """A place goes one window after the place one cap ahead of it, at the earliest."""
        if not windows:
            start = max(self.now, self.account.next_slot(self.now))
            return later(start, self.interval, place - 1)
        *shorter, window = windows
        laps, rest = divmod(place - 1, window.cap)
        first_lap = max(self.limited(rest + 1, shorter), self.room_for(rest + 1, window))
        if laps:
            first_lap = later(window.end_for(first_lap), window.length, laps - 1)
        return max(self.limited(place, shorter), first_lap)

    def room_for(self, count: int, window: Window) -> datetime:
        """When enough past attempts have left the window for `count` more."""
        if count <= window.cap - self.usage[window.name].counted(window):
            return self.now
        history = self.history(window)
        must_leave = self.account.total_for(window) + count - window.cap
        index = min(bisect_left(history, (must_leave,)), len(history) - 1)
        return window.end_for(history[index][1])

    def history(self, window: Window) -> list[tuple[int, datetime]]:
        """Running totals through the window, with their times."""
        if window.name not in self.histories:
            account = self.account
            step = self.usage[window.name].counted(window) // SAMPLES_A_WINDOW + 1
            entries = ledger.after(account, window.start(self.now))
            sample = entries.alias(rest=F("id") % step).filter(rest=0)
            self.histories[window.name] = [
                *sample.values_list(ledger.total_column(window), "ended_at"),
                (account.total_for(window), account.ledger_ends_at or self.now),
            ]
        return self.histories[window.name]


def later(moment: datetime, step: timedelta, times: int) -> datetime:
    # A huge backlog under a tiny cap must not run past the calendar's end.
    return moment + timedelta(seconds=min(step.total_seconds() * times, 100 * 365 * 86400))
