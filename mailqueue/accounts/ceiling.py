"""Learns a host's limit from meeting it twice, and then keeps the pace just under it."""

from datetime import datetime, timedelta

from mailqueue.models import Account, Mail, State
from mailqueue.models.window import WINDOWS

HEADROOM = 0.8
SAME_WITHIN = 0.1
# The slower pace is a guess, so it quickens by this much over as many mails as a cycle has.
QUICKENING = 0.15
FEWEST_MAILS_TO_QUICKEN_OVER = 5
# After a hold as long as this many mails take, it quickens this many times more slowly.
CAUTION = 5
FEWEST_MAILS_TO_ADVISE = 3
# A hold ends some time after the limit has lifted, so a cycle is a little longer than its window.
CYCLE_OVERSHOOT = 1.5


def note_acceptance(account: Account, count: int, now: datetime, *, first_try: bool) -> None:
    # A host that takes no mail at its first try is greylisting, and has no ceiling to find.
    if first_try and not account.cycle_since:
        account.cycle_since = now
    if account.cycle_since:
        account.cycle_sent += count
    if account.slowed_seconds:
        mails = max(account.last_cycle_sent, FEWEST_MAILS_TO_QUICKEN_OVER)
        account.slowed_seconds *= (1 - QUICKENING / mails) ** count
        if account.slowed_seconds <= 60 / account.per_minute:
            account.slowed_seconds = None


def end_cycle(account: Account, now: datetime) -> None:
    """A hold has ended."""
    if not (account.cycle_since and account.cycle_sent):
        return
    sent, since = account.cycle_sent, account.cycle_since
    length = now - since
    is_same = abs(sent - account.last_cycle_sent) <= SAME_WITHIN * sent
    # A host that counts our refused tries too lets fewer through the second time.
    is_shrinking = account.hold_cause == "limit" and sent < account.last_cycle_sent
    if account.slowed_seconds:
        # Never slower than at first, since refusals may have nothing to do with the pace.
        slower = account.slowed_seconds * (1 + QUICKENING)
        account.slowed_seconds = min(slower, account.slowest_seconds)
        held_for = (now - (account.hold_since or now)).total_seconds()
        # Some hosts block for long at each excess.
        sent = account.last_cycle_sent * (CAUTION if held_for > CAUTION * slower else 1)
    elif (is_same or is_shrinking) and is_limit(account, since):
        seconds, lately = length.total_seconds() / sent, seconds_a_mail(account, length, now)
        account.slowed_seconds = account.slowest_seconds = min(seconds, lately)
        if is_same and sent >= FEWEST_MAILS_TO_ADVISE:
            advise(account, sent, length, now)
    account.cycle_since, account.cycle_sent, account.last_cycle_sent = now, 0, sent


def seconds_a_mail(account: Account, cycle: timedelta, now: datetime) -> float:
    """Over a longer time. A sliding window that a trickle filled frees only a few in a cycle."""
    span = max(2 * cycle, WINDOWS["hour"])
    sent = Mail.objects.filter(account=account, state=State.SENT, finished_at__gte=now - span)
    return span.total_seconds() / (sent.count() + 1)


def is_limit(account: Account, since: datetime) -> bool:
    """Holds that bad mail caused do not count: none of that mail is taken in the next cycle."""
    return bool(account.relented_at and account.relented_at >= since)


def advise(account: Account, sent: int, length: timedelta, now: datetime) -> None:
    name = next((name for name in WINDOWS if length < 3 * WINDOWS[name]), "day")
    windows = length / WINDOWS[name]
    cap = max(1, int(HEADROOM * (sent if 1 <= windows <= CYCLE_OVERSHOOT else sent / windows)))
    if not 0 < getattr(account, f"per_{name}") <= cap:
        account.advised_window, account.advised_cap, account.advised_at = name, cap, now
