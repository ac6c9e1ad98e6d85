"""Problems of a sending account: a hold, a stand-in, a slower pace, and a cap that is too high."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.utils.translation import gettext_lazy as _

from mailqueue.accounts import logins
from mailqueue.accounts.routing import Routes
from mailqueue.formats import when
from mailqueue.models import Account, HoldReason, Priority
from mailqueue.monitoring.problems.problem import Problem, error, notice, warning
from mailqueue.monitoring.status import Status
from mailqueue.smtp import causes

LONG_AFTER = timedelta(minutes=15)

HELD = _("%(cause)s Held since %(since)s. Next attempt: %(until)s. No mail is lost.")
LONG_HOLD = error("long_hold", "", HELD)
SHORT_HOLD = notice("short_hold", "", HELD)
SPARE_HELD = warning("spare_held", "", HELD)
BACKUP_IN_USE = warning("backup_in_use", _("On hold, so mail goes through “%(spare)s”"), HELD)
HOLD_TEXTS = {
    HoldReason.THROTTLE: _("On hold: the mail server says that the account is over a limit"),
    HoldReason.TRANSPORT: _("On hold: the mail server cannot be used"),
}
SLOWED = notice(
    "slowed",
    _("The server keeps refusing at the same count, so sending is slowed to %(pace)s an hour."),
    _("It speeds up by itself."),
)
CAP_TOO_HIGH = notice(
    "cap_too_high",
    _("Twice in a row, the server refused mail at about the same count."),
    _("Setting “%(setting)s” to %(cap)s would probably fit. Your host knows its exact limit."),
)


def find(status: Status) -> Iterator[Problem]:
    for account in status.queue.accounts.values():
        for problem in of_account(status, account):
            yield named(status, account, problem)


def named(status: Status, account: Account, problem: Problem) -> Problem:
    """With one account, there is no need to say which."""
    text = _("Account “%(name)s”: %(text)s") % {"name": account, "text": problem.text}
    is_alone = len(status.queue.accounts) == 1
    return replace(problem, text=problem.text if is_alone else text, account=account.name)


def of_account(status: Status, account: Account) -> Iterator[Problem]:
    if account.hold_since and not status.queue.paused_at and (held := hold(status, account)):
        yield held
    if account.slowed_seconds:
        yield SLOWED.about(pace=round(3600 / account.slowed_seconds))
    if account.has_advice(status.now):
        setting = Account._meta.get_field(f"per_{account.advised_window}").verbose_name  # type: ignore[union-attr]
        yield CAP_TOO_HIGH.about(setting=setting, cap=account.advised_cap)


def hold(status: Status, account: Account) -> Problem | None:
    since, why = account.hold_since or status.now, causes.explain(account.hold_cause)
    facts: dict[str, Any] = {
        # For a limit, the problem's text has given the cause already.
        "cause": why.remedy if account.hold_reason == HoldReason.THROTTLE else why,
        "since": when(since),
        "until": when(account.hold_until or status.now),
        "reply": account.hold_reply,
    }
    if spare := stand_in(status, account):
        return BACKUP_IN_USE.about(spare=spare, **facts)
    if logins.known_fault(account):
        # That has a problem of its own, and the server is not to blame.
        return None
    problem = SHORT_HOLD
    if status.now - since > LONG_AFTER:
        # A spare's hold stops no mail by itself.
        problem = SPARE_HELD if account.is_spare else LONG_HOLD
    return problem.about(text=HOLD_TEXTS[HoldReason(account.hold_reason)], **facts)


def stand_in(status: Status, account: Account) -> Account | None:
    """The spare that is sending for this account, if it can send all that waits."""
    routes = Routes(status.queue)
    if not routes.is_covered(account):
        return None
    able = [
        spare
        for spare in routes.spares
        if spare.tested_domains and not (spare.hold_since or routes.is_full(spare, Priority.NORMAL))
    ]
    covered = {domain for spare in able for domain in spare.tested_domains}
    left = routes.mails_for(account).pending().exclude(from_domain__in=covered)
    return able[0] if able and not left.exists() else None
