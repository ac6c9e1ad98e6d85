"""The sender's loop: claim, hand over to a connection, record, and wait for the next slot.

It serves every account with one database connection. The slow part, SMTP, runs in threads.
"""

import contextlib
import math
import signal
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic

from mailqueue import crash_points, outages, wake_up
from mailqueue.models import Account
from mailqueue.queue import claims, reaper
from mailqueue.sender import lease, results
from mailqueue.sender.channel import Channel
from mailqueue.sender.claiming import Step
from mailqueue.sender.pool import Pool

# How soon a waiting sender notices a wake-up, which costs no query.
TICK_SECONDS = 0.05
# An attempt that takes longer is slow: it must not keep other accounts waiting.
SLOW_SECONDS = 2
# Attempts that end within this of each other share their transactions, which take about as long.
GATHER_SECONDS = 0.008
RENEW_SECONDS = 5
BEAT_SECONDS = 15
REAP_SECONDS = 15
# A server can stay within every time-out and never end its reply.
LONGEST_ATTEMPT_SECONDS = 20 * 60
# After a signal, the answer to a body is awaited this long.
LAST_ANSWER_SECONDS = 8


class Stop(Enum):
    IDLE = auto()
    HELD = auto()
    TIME_UP = auto()
    SIGNAL = auto()


class Sender:
    def __init__(self, lease_token: str | None = None) -> None:
        self.lease_token = lease_token
        self.finished: SimpleQueue[Channel] = SimpleQueue()
        self.pools = {Account.MAIN: Pool(Account.MAIN, self.finished)}
        self.stopped_by: int | None = None
        self.sent = 0
        self.outage = outages.Outage()
        self.last_signal = wake_up.last_signal()
        self.beat_at = monotonic()
        self.reaped_at = self.active_at = -math.inf

    @property
    def channels(self) -> list[Channel]:
        return [channel for pool in self.pools.values() for channel in pool.channels]

    def run(
        self,
        seconds: float = math.inf,
        *,
        waits_for: Callable[[Step], bool] = lambda step: step.due,
        linger: float = 0,
        on_step: Callable[[], None] = lambda: None,
    ) -> Stop:
        """Send until time is up, or until no account has a wait that `waits_for` accepts.

        After its last mail it stays for `linger` seconds, with its connection, for the next one.
        """
        deadline = monotonic() + seconds
        try:
            while not self.stopped_by:
                is_overtime = monotonic() >= deadline
                serving = self.still_served() if is_overtime else list(self.pools.values())
                self.work(serving)
                on_step()
                pools = list(self.pools.values())
                if not any(pool.busy for pool in pools):
                    if is_overtime:
                        return Stop.TIME_UP
                    awaited = any(
                        p.must_look or (p.step.wait is not None and waits_for(p.step))
                        for p in pools
                    )
                    if not awaited and monotonic() >= self.active_at + linger:
                        return Stop.HELD if any(pool.step.held for pool in pools) else Stop.IDLE
                times = [
                    min(pool.look_at(), pool.connect_at()) for pool in pools if not is_overtime
                ]
                self.pause(min(times, default=math.inf) - monotonic())
            return Stop.SIGNAL
        finally:
            self.finish()

    def still_served(self) -> list[Pool]:
        """Once time is up: others go on while one is slow, and a slow connection gets its mail."""
        pools = list(self.pools.values())
        slow = {pool for pool in pools for channel in pool.busy if channel.seconds > SLOW_SECONDS}
        if any(channel.is_stuck for channel in self.channels):
            # It may take ten minutes more, and no new run begins until it ends.
            return pools
        return [
            pool
            for pool in pools
            if slow - {pool}
            or any(
                not c.claim and c.took > SLOW_SECONDS and not c.connection.mails
                for c in pool.channels
            )
        ]

    def work(self, pools: list[Pool]) -> None:
        try:
            self.keep_alive()
            if (signalled := wake_up.last_signal()) != self.last_signal:
                self.last_signal = signalled
                for pool in self.pools.values():
                    pool.must_look = True
            for pool in pools:
                if pool.look_at() <= monotonic():
                    self.look(pool)
                pool.tend()
        except outages.Unavailable as error:
            self.outage.wait(error)
        else:
            self.outage.end()

    def look(self, pool: Pool) -> None:
        pool.look()
        for name in pool.step.names:
            self.pools.setdefault(name, Pool(name, self.finished))
        if pool.step.held or pool.step.full:
            # Its mail may now be another account's.
            for other in self.pools.values():
                other.must_look |= not (other.step.due or other.step.held)
        # A dead sender's claim takes up allowance, and a `drain` may have no reaper beside it.
        own = sum(channel.claim.size for channel in pool.channels if channel.claim)
        has_other_claims = pool.step.account and pool.step.account.claimed > own
        if has_other_claims and monotonic() - self.reaped_at > REAP_SECONDS:
            self.reaped_at = monotonic()
            pool.must_look = reaper.take_back_claims() > 0

    def keep_alive(self) -> None:
        now = monotonic()
        slow = [c for c in self.channels if c.claim and now - c.confirmed_at > RENEW_SECONDS]
        for channel in slow:
            if channel.seconds > LONGEST_ATTEMPT_SECONDS:
                channel.connection.interrupt(even_in_doubt=True)
            if channel.claim and claims.renew(channel.claim.mail):
                # Timed from the request, since the answer may have waited for a backup's lock.
                channel.confirmed_at = now
        if now - self.beat_at > BEAT_SECONDS:
            lease.renew(self.lease_token) if self.lease_token else lease.beat()
            self.beat_at = now

    def pause(self, seconds: float) -> None:
        """Wait that long at most, and record the attempts that have ended."""
        done = self.gather(max(0, min(seconds, TICK_SECONDS)))
        for pool in self.pools.values():
            pool.excuse_extra(done)
        if attempts := [(channel.claim, channel.result) for channel in done if channel.claim]:
            # Nothing may undo the server's 250, so this waits for the database as long as it takes.
            self.sent += outages.persistently(partial(results.record, attempts))
            self.active_at = monotonic()
            crash_points.reach(crash_points.Point.OUTCOME_COMMITTED)
        for pool in self.pools.values():
            for channel in [channel for channel in pool.channels if channel in done]:
                pool.take_back(channel)

    def gather(self, seconds: float) -> list[Channel]:
        """The first channel to finish, and those that will in a moment if they are as quick."""
        done: list[Channel] = []
        with contextlib.suppress(Empty):
            done.append(self.finished.get(timeout=seconds))
            until, nearly = monotonic() + GATHER_SECONDS, done[0].took - GATHER_SECONDS
            awaited = {c for c in self.channels if c.is_busy and c.seconds > nearly}
            while True:
                waits = not awaited.issubset(done)
                done.append(self.finished.get(waits, max(0, until - monotonic())))
        return done

    def finish(self) -> None:
        deadline = monotonic() + LAST_ANSWER_SECONDS
        while claiming := [channel for channel in self.channels if channel.claim]:
            if self.stopped_by and monotonic() > deadline:
                for channel in claiming:
                    channel.give_up()
            with contextlib.suppress(*outages.Unavailable):
                self.keep_alive()
            self.pause(TICK_SECONDS)
        for channel in self.channels:
            channel.end()

    @contextlib.contextmanager
    def stopping_on_signals(self, *numbers: signal.Signals) -> Iterator[None]:
        """Let these signals end the run between mails, with none in doubt."""

        def stop(number: int, frame: object) -> None:
            self.stopped_by = number
            for channel in self.channels:
                channel.call_off()

        previous = {number: signal.signal(number, stop) for number in numbers}
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)
