"""Problems of the mail that is due: it does not move, or the server keeps putting it off."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import prefetch_related_objects
from django.utils.translation import gettext_lazy as _

from mailqueue.accounts.gate import Gate
from mailqueue.accounts.routing import Routes
from mailqueue.models import Account, Mail, State
from mailqueue.monitoring.problems.problem import Problem, error, warning
from mailqueue.monitoring.status import Status

STALLED_AFTER = timedelta(minutes=3)
REFUSING_AFTER = timedelta(minutes=15)
# One mailbox that is full says nothing about the server.
ENOUGH_MAILS = 3
SAMPLE = 30

STALLED = error(
    "stalled",
    _("Mail is due, but none is going out"),
    _("Restart the service, and look at its log."),
)
SLOW_SERVER = warning(
    "slow_server",
    _("The mail server has spent minutes on one mail, and has finished no other."),
    _("If it lasts, ask your mail host why."),
)
PUT_OFF = warning(
    "put_off",
    _("The mail server keeps refusing mail, and has accepted none for customers for a while."),
    _("Its replies are on the pages of the waiting mails."),
)


def find(status: Status) -> Iterator[Problem]:
    queue, oldest = status.queue, status.oldest_waiting_since
    if queue.paused_at or not oldest or status.worker_is_silent:
        return
    accounts = queue.accounts.values()
    working = [account for account in accounts if not account.hold_since]
    if status.now - oldest > STALLED_AFTER and is_stalled(status, working):
        yield STALLED
    elif any(is_slow(status, account) for account in working):
        yield SLOW_SERVER
    if status.now - oldest > REFUSING_AFTER and any(puts_off(status, a) for a in accounts):
        yield PUT_OFF


def is_stalled(status: Status, accounts: list[Account]) -> bool:
    """Whether mail that was due, and that the gate allowed, has not been tried for a while."""
    since, routes = status.now - STALLED_AFTER, Routes(status.queue)
    if any(account.claimed for account in accounts) and Mail.objects.abandoned(since).exists():
        return True
    for account in accounts:
        if account.claimed or max(account.slot_at or since, account.refused_at or since) > since:
            continue
        mail = routes.mails_for(account).due(since).first()
        if mail and Gate(account, since).spaced_opening(mail.priority, mail.unsent).at <= since:
            return True
    return False


def is_slow(status: Status, account: Account) -> bool:
    since = status.now - STALLED_AFTER
    last_moved_at = max(account.slot_at or since, account.ledger_ends_at or since)
    return bool(account.claimed) and last_moved_at <= since


def puts_off(status: Status, account: Account) -> bool:
    """Whether it refuses customers' mail, and no hold says so because other mail passes."""
    since = status.now - REFUSING_AFTER
    takes_own_mail = account.has_accepted_since(since)
    is_only_held = account.hold_since and not takes_own_mail
    if is_only_held or account.has_accepted_since(since, relayed=True):
        return False
    last = account.relayed_at if takes_own_mail else account.accepted_at
    mails = list(
        Mail.objects.refused(last or since).filter(account=account, queued_at__lte=since)[:SAMPLE]
    )
    prefetch_related_objects(mails, "recipients")
    addressees = ((mail, mail.recipients.all()[0]) for mail in mails)
    waiting = [
        to
        for mail, to in addressees
        if to.state == State.PENDING and not (takes_own_mail and mail.is_local(to.address))
    ]
    return len(waiting) >= ENOUGH_MAILS
