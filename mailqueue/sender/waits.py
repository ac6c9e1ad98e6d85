"""How long a refused mail waits for its next try. A hold has waits of its own."""

from datetime import datetime, timedelta

from mailqueue import clock
from mailqueue.models import Account, Mail, Stage
from mailqueue.sender.blame import Blame
from mailqueue.smtp.replies import Reply

FIRST_RETRY = timedelta(minutes=1)
LONGEST_RETRY = timedelta(hours=4)
QUICK_ATTEMPTS = 2
# Each try of a mail with this many doubts may be one more copy, so the waits grow eightfold.
RESTS_AFTER = 2
LONGEST_REST = timedelta(hours=16)
# Of the hour and day caps, what further tries of refused mail should take.
RETRY_SHARE = 0.2


def after(reply: Reply, whose: Blame, account: Account, mail: Mail, now: datetime) -> timedelta:
    has_relented = account.has_relented(reply.code, now)
    refused_for = now - (mail.unexplained_since or now)
    # A host that is known to have a limit hangs up on all that is past it, and keeps no copy.
    may_double = reply.is_doubt and mail.doubts >= RESTS_AFTER and not account.last_cycle_sent
    # A mail that is blamed is about to fail, unless such doubts have been seen to pass.
    if may_double and (whose == Blame.UNKNOWN or has_relented):
        rest = clock.back_off(FIRST_RETRY, LONGEST_REST, doublings=3 * (mail.doubts - 1))
        return max(FIRST_RETRY, min(rest, 8 * refused_for))
    if whose == Blame.UNKNOWN:
        return timedelta() if can_tell_at_once(reply, account, now) else FIRST_RETRY
    if whose == Blame.AGAIN and not mail.unexplained_since:
        return timedelta()
    if reply.is_permanent and mail.attempts > QUICK_ATTEMPTS and not has_relented:
        # It is kept only to see whether a day's limit lifts.
        return LONGEST_RETRY
    wait = back_off(account, doublings=max(0, mail.attempts - 1))
    # If a limit refused it for that long, the limit gets as long again to lift.
    return wait if has_relented else max(wait, min(refused_for, LONGEST_RETRY))


def can_tell_at_once(reply: Reply, account: Account, now: datetime) -> bool:
    """A control can settle a refusal for good. One for now needs time to pass."""
    has_control = account.accepted_at and reply.stage == Stage.RCPT and reply.is_permanent
    was_envelope_full = account.accepted_at and not account.streak
    is_paced = account.last_cycle_sent and account.has_relented(reply.code, now)
    return bool(has_control or was_envelope_full or is_paced)


def back_off(account: Account, *, doublings: int) -> timedelta:
    """It doubles, and grows faster under a cap that makes tries dear."""
    return max(
        clock.back_off(FIRST_RETRY, LONGEST_RETRY, doublings=doublings),
        clock.back_off(FIRST_RETRY, affordable_wait(account), doublings=2 * doublings),
    )


def affordable_wait(account: Account) -> timedelta:
    """If all refused mail is tried this often, that takes its share of the hour and the day."""
    longer = account.windows()[1:]
    if not longer:
        return timedelta()
    count = Mail.objects.refused().filter(account=account).count()
    return count * max(window.length / window.cap for window in longer) / RETRY_SHARE
