"""Holds: when refusals stop an account, how long it waits, and what ends the wait."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.utils.crypto import salted_hmac

from mailqueue import log
from mailqueue.accounts import ceiling
from mailqueue.models import Account, HoldReason, Stage
from mailqueue.smtp import causes, hints
from mailqueue.smtp.replies import Reply

PATIENCE_LIFE = timedelta(minutes=10)
SHORTEST_WAIT = timedelta(seconds=5)
LONGEST_WAIT = timedelta(minutes=30)
# A probe that only connects costs no allowance, so it can come more often.
LONGEST_WAIT_TO_CONNECT = timedelta(minutes=5)
# For probes that do harm: a wrong login, or a mail that may arrive twice.
CAUTIOUS_WAIT = timedelta(minutes=1)
# More than three wrong logins in an hour get a machine banned. So a refused login is tried twice
# more, then not until the hour is over, and from then on at even intervals.
LOGIN_TRIES_AFTER = [timedelta(minutes=1), timedelta(minutes=10)]
LOGINS_GO_ON_AFTER = timedelta(minutes=62)
LOGIN_WAIT = timedelta(minutes=21)
# The time that a reply names is believed only once probes have been refused for this long.
BELIEVE_AFTER = timedelta(minutes=2)
# At these caps, a hold's probes use a fifth of the allowance.
AMPLE_CAPS = {"hour": 120, "day": 340}
QUIET_AFTER_REFUSALS = 3
LONGEST_NAMED_WAIT = timedelta(hours=25)


def note_refusal(account: Account, reply: Reply, now: datetime) -> None:
    """Count a refusal that nothing explains, and hold the account if that makes enough."""
    if account.refused_at and now - account.refused_at > PATIENCE_LIFE:
        account.patience = 1
    # A refused connection neither ends a run of refused mail, nor makes it longer.
    continues = account.hold_since or account.streak
    account.refused_stage = max(reply.stage, (continues and account.refused_stage) or 0)
    if not reply.is_about_session or account.refused_stage < Stage.MAIL:
        account.streak += 1
    account.refused_at = now
    is_known_limit = account.slowed_seconds and account.has_relented(reply.code, now)
    is_enough = is_known_limit or account.streak >= account.patience + 2
    if is_enough or account.hold_since or reply.is_about_session:
        impose(account, reply, now)


def note_progress(
    account: Account, passed: Stage, began_at: datetime, now: datetime, *, by_control: bool = False
) -> None:
    """The server agreed up to this stage, in an attempt that began then."""
    if passed < (account.refused_stage or Stage.END) or began_at < (account.refused_at or began_at):
        return
    if account.hold_since:
        lift(account, now)
    elif (refused := account.streak + by_control) > account.patience:
        # A run of bad mail. Asking ever more rarely keeps the cost of a long one small.
        account.patience = 2 * refused
    account.streak = 0


def note_session(account: Account, now: datetime) -> None:
    """A session has begun, and the hold was only for the lack of one."""
    lift(account, now)
    if (account.refused_stage or Stage.END) < Stage.MAIL:
        account.streak = 0


def lift(account: Account, now: datetime) -> None:
    log.info("hold_lifted", account=account.name)
    ceiling.end_cycle(account, now)
    account.clear_hold()


def impose(account: Account, reply: Reply, now: datetime, cause: str = "") -> None:
    cause = cause or causes.cause_of(reply)
    reason = HoldReason.THROTTLE if cause == "limit" else HoldReason.TRANSPORT
    if account.hold_reason != reason:
        log.warning(reason, reply=str(reply), account=account.name)
    account.hold_reason, account.hold_cause, account.hold_reply = reason, cause, str(reply)
    account.hold_since, account.patience = account.hold_since or now, 1
    account.hold_login = login_fingerprint()
    note_outage(account, reply, now)
    account.hold_until = now + wait(account, reply, now - failing_since(account, reply, now), now)


def note_outage(account: Account, reply: Reply, now: datetime) -> None:
    if not reply.is_about_session:
        account.no_session_since = account.no_login_since = None
        return
    account.no_session_since = account.no_session_since or now
    if reply.stage == Stage.AUTH:
        account.no_login_since = account.no_login_since or now


def failing_since(account: Account, reply: Reply, now: datetime) -> datetime:
    """An outage or a refused login within a hold starts its waits from the shortest."""
    since = account.no_login_since if reply.stage == Stage.AUTH else account.no_session_since
    return since or account.hold_since or now


def wait(account: Account, reply: Reply, held_for: timedelta, now: datetime) -> timedelta:
    """A third of the time held so far: probes thin out, yet a lifted limit is soon noticed."""
    if is_quiet(account):
        return timedelta(hours=account.quiet_hours)
    named = hints.named_time(reply, now) if held_for >= BELIEVE_AFTER else None
    asked = min(named - now, LONGEST_NAMED_WAIT) if named else timedelta()
    if account.hold_cause == "login":
        soon = (after - held_for for after in LOGIN_TRIES_AFTER if after > held_for)
        return max(next(soon, max(LOGIN_WAIT, LOGINS_GO_ON_AFTER - held_for)), asked)
    if asked:
        return asked
    shortest = CAUTIOUS_WAIT if reply.is_doubt else SHORTEST_WAIT
    if account.slowed_seconds:
        shortest = min(timedelta(seconds=account.slowed_seconds) / 4, LONGEST_WAIT)
    longest = LONGEST_WAIT_TO_CONNECT if account.hold_cause == "no_answer" else LONGEST_WAIT
    usual = max(shortest, min(held_for / 3, longest))
    return max([usual, *thrifty_waits(account, usual)]) if reply.stage >= Stage.RCPT else usual


def thrifty_waits(account: Account, usual: timedelta) -> Iterator[timedelta]:
    """A refused recipient counts against the caps, so under a small one probes are rarer."""
    for window in account.windows()[1:]:
        yield min(usual * AMPLE_CAPS[window.name] / window.cap, window.length / 5)


def is_quiet(account: Account) -> bool:
    """Its host lengthens the block at every try. A refused connection is no such block."""
    is_blocked = account.hold_cause == "limit" and account.streak >= QUIET_AFTER_REFUSALS
    return bool(account.quiet_hours) and is_blocked and not account.no_session_since


def impose_for_limit(account: Account, said: str, now: datetime) -> None:
    """The host took a mail, and said later that the account was over its limit."""
    account.streak, account.refused_at, account.refused_stage = 0, now, Stage.END
    impose(account, Reply(Stage.END, 0, said), now, "limit")
    # Such a host accepts every probe too, so only time can end this hold.
    account.hold_until = now + timedelta(hours=account.quiet_hours or 1)


def try_again_now(account: Account, now: datetime) -> None:
    """The account's server or login has changed, or staff ask."""
    account.connection_refused_at = None
    if account.hold_since:
        account.hold_until = now


def login_fingerprint() -> str:
    return salted_hmac(__name__, repr(settings.MAIL_SERVER)).hexdigest()
