"""Holds: when the server's refusal stops the whole queue, and how sending comes back.

A hold lasts until a mail passes. Once its time is up, one mail at a time goes as a probe.
Everything here that changes the gate runs under its lock.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from mailqueue import clock, ledger, log, replies
from mailqueue import gate as gates
from mailqueue.models import Gate, HoldReason, Settings
from mailqueue.replies import Reply

# The first wait, which doubles with each failed probe, and the longest.
BACK_OFF = {
    HoldReason.THROTTLE: (timedelta(minutes=1), timedelta(minutes=30)),
    HoldReason.TRANSPORT: (timedelta(seconds=5), timedelta(minutes=5)),
}
LONGEST_NAMED_WAIT = timedelta(hours=25)
SECOND_OPINION_AFTER = timedelta(minutes=5)
HEADROOM = 0.8
# Fewer mails than this before a throttle say nothing about where the limit is.
EVIDENCE_MAILS = 3
EVIDENCE_WINDOWS = {"minute": 5, "hour": 2, "day": 1}


@dataclass(frozen=True)
class Hold:
    reason: HoldReason
    since: datetime
    until: datetime | None = None
    reply: str = ""


def current(gate: Gate) -> Hold | None:
    if gate.paused_at:
        return Hold(HoldReason.PAUSED, gate.paused_at)
    if gate.hold_since:
        return Hold(HoldReason(gate.hold_reason), gate.hold_since, gate.hold_until, gate.hold_reply)
    return None


def next_probe(gate: Gate) -> datetime:
    """The hold's time, unless one mail's word is all there is for a long one."""
    if not (gate.hold_since and gate.hold_until):
        return gate.now
    if gate.hold_strikes == len(gate.suspects) == 1:
        return min(gate.hold_until, gate.hold_since + SECOND_OPINION_AFTER)
    return gate.hold_until


def impose(
    gate: Gate, settings: Settings, reason: HoldReason, reply: Reply, *, is_news: bool = True
) -> None:
    """Begin or extend a hold. A refusal that is no news does not lengthen the wait."""
    if gate.hold_reason != reason:
        log.warning(reason, reply=str(reply))
        if reason == HoldReason.THROTTLE:
            slow_down(gate, settings, reply)
    gate.hold_reason, gate.hold_reply = reason, str(reply)
    gate.hold_since = gate.hold_since or gate.now
    # Senders that are refused together have met one refusal.
    is_waiting = gate.hold_until and gate.hold_until > gate.now
    gate.hold_strikes += is_news and not is_waiting
    if named := replies.named_time(reply, gate.now):
        gate.hold_until = min(named, gate.now + LONGEST_NAMED_WAIT)
    elif not is_waiting:
        doublings = max(gate.hold_strikes - 1, 0)
        gate.hold_until = gate.now + clock.back_off(*BACK_OFF[reason], doublings=doublings)


def slow_down(gate: Gate, settings: Settings, reply: Reply) -> None:
    """Come back below the rate that was refused, and work out which cap would have fitted."""
    pace, taken = gates.pace(gate, settings), most_taken(gate, settings, "minute", gate.now)
    refused_rate = min(pace, taken) if taken >= EVIDENCE_MAILS else pace
    gate.slowed_per_minute, gate.slowed_at = max(1, int(refused_rate * HEADROOM)), None
    advise(gate, settings, replies.named_window(reply) or "minute", gate.now)


def advise(gate: Gate, settings: Settings, window: str, refused_at: datetime) -> None:
    if (taken := most_taken(gate, settings, window, refused_at)) >= EVIDENCE_MAILS:
        gate.advised_window, gate.advised_cap = window, int(taken * HEADROOM)


def most_taken(gate: Gate, settings: Settings, window: str, until: datetime) -> int:
    """The busiest of the last few windows: the very last may have been mostly a hold."""
    with_direct = gates.counts_direct(settings, window)
    starts = (until - back * gates.LENGTHS[window] for back in range(EVIDENCE_WINDOWS[window] + 1))
    totals = [ledger.use_since(gate, start).counted(with_direct) for start in starts]
    return max(longer - shorter for shorter, longer in pairwise(totals))


def forget_throttle(gate: Gate) -> None:
    gate.slowed_per_minute = gate.slowed_at = gate.advised_cap = None
    gate.advised_window = ""


def lift(gate: Gate, settings: Settings) -> None:
    """The server has taken a mail. A throttle's length tells which limit it was."""
    if gate.hold_reason == HoldReason.THROTTLE and gate.hold_since:
        lasted = gate.now - gate.hold_since
        if gate.advised_window in {"", "minute"} and lasted > 5 * gates.LENGTHS["minute"]:
            window = "day" if lasted > 2 * gates.LENGTHS["hour"] else "hour"
            advise(gate, settings, window, gate.hold_since)
    log.info("hold_lifted")
    clear(gate)


def clear(gate: Gate) -> None:
    gate.hold_reason = gate.hold_reply = ""
    gate.hold_since = gate.hold_until = None
    gate.hold_strikes = 0
    if gate.slowed_per_minute and not gate.slowed_at:
        gate.slowed_at = gate.now
