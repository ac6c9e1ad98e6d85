"""A clock for the service that tests move by hand."""

import math
from datetime import UTC, datetime, timedelta

from mailqueue.sender.loop import Sender

EPOCH = datetime(2027, 1, 1, tzinfo=UTC)


class Clock:
    def __init__(self):
        self.moment = datetime.now(UTC)

    def now(self):
        return self.moment

    def timestamp(self):
        return self.moment.timestamp()

    def monotonic(self):
        return (self.moment - EPOCH).total_seconds()

    def advance(self, **length):
        self.moment += timedelta(**length)


class TravellingSender(Sender):
    """Moves the clock where a real one would sleep. It stands still while SMTP is spoken."""

    def __init__(self, clock, end=None):
        super().__init__()
        self.clock, self.end, self.spins = clock, end, 0

    def is_due(self):
        times = (min(pool.look_at(), pool.connect_at()) for pool in self.pools.values())
        return min(times) <= self.clock.monotonic()

    def pause(self, seconds):
        is_busy = any(pool.busy for pool in self.pools.values())
        self.spins = 0 if is_busy or seconds > 0 else self.spins + 1
        assert self.spins < 1000, "The sender neither sends nor waits"
        if is_busy:
            super().pause(math.inf)
        elif seconds > 0:
            later = self.clock.now() + timedelta(
                microseconds=max(1, round(min(seconds, 1e8) * 1e6))
            )
            self.clock.moment = min(later, self.end or later)
