"""What is wrong with the queue just now, each trouble with what to do about it."""

import copy
from dataclasses import dataclass
from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from mailqueue import gate as gates
from mailqueue import restock
from mailqueue.models import HoldReason, Mail, Shop, State
from mailqueue.status import Status

STALLED_AFTER = timedelta(minutes=3)
LONG_HOLD = timedelta(minutes=15)
SHOP_SILENT_AFTER = timedelta(minutes=15)
FAILURE_IS_NEWS_FOR = timedelta(hours=1)
AGING_SHARE = 0.75

# These go to chat services and monitors, so they name no person and quote no reply.
TEXTS = {
    "database": _("The queue cannot reach its database. Check that the database is running."),
    "worker_silent": _("No worker is running, so no mail goes out. Start it with: mailqueue serve"),
    "stalled": _(
        "Mail is due and the cap allows it, but none is going out. Restart the service, and look"
        " at its log."
    ),
    "paused": _("Sending has been paused for a long time. Resume it on the dashboard."),
    "restored": _(
        "Sending is paused because the database seems restored from a backup. On the dashboard,"
        " choose whether to send or cancel the waiting mail."
    ),
    "long_hold": _(
        "The mail server has been refusing mail for a long time. Its reply is on the dashboard."
    ),
    "failed_mail": _(
        "Mail has failed in the last hour. Find it among the failed mails, and retry."
    ),
    "silent_shop": _(
        "The shop has stopped calling the queue. Check that it is up and that its cron runs."
    ),
    "restock_stalled": restock.STALLED,
    "aging": _(
        "Some mail has waited so long that it will soon be cancelled. Raise the caps, or the days"
        " that a mail may wait."
    ),
}
# The troubles under which the queue is not doing its job.
STOPPAGES = {"database", "worker_silent", "stalled", "paused", "restored", "long_hold"}


@dataclass(frozen=True)
class Trouble:
    code: str

    @property
    def text(self) -> str:
        return str(TEXTS[self.code])

    @property
    def stops_mail(self) -> bool:
        return self.code in STOPPAGES


def troubles(status: Status) -> list[Trouble]:
    now, hold = status.now, status.hold
    held_long = hold.reason if hold and now - hold.since > LONG_HOLD else None
    restored = bool(status.gate.restored_through)
    synced_at, oldest = Shop.load().synced_at, status.oldest_waiting_since
    found = {
        "worker_silent": status.worker_is_silent,
        "stalled": not status.worker_is_silent and is_stalled(status),
        "restored": restored,
        "paused": held_long == HoldReason.PAUSED and not restored,
        "long_hold": held_long in {HoldReason.THROTTLE, HoldReason.TRANSPORT},
        "failed_mail": status.counts[State.FAILED] and has_new_failures(status),
        "silent_shop": synced_at and now - synced_at > SHOP_SILENT_AFTER,
        "restock_stalled": restock.is_stalled(),
        "aging": oldest and now - oldest > status.settings.max_age * AGING_SHARE,
    }
    return [Trouble(code) for code, is_found in found.items() if is_found]


def is_stalled(status: Status) -> bool:
    """Whether the gate has stood open, for mail that was due, since a while ago."""
    if status.hold or not status.waiting:
        return False
    if Mail.objects.abandoned(status.now - STALLED_AFTER).exists():
        return True
    earlier = copy.copy(status.gate)
    earlier.now = status.now - STALLED_AFTER
    if earlier.last_attempt_at and earlier.last_attempt_at > earlier.now:
        return False
    mail = Mail.objects.due(earlier.now).first()
    return bool(mail and gates.opening(earlier, status.settings, mail).at <= earlier.now)


def has_new_failures(status: Status) -> bool:
    since = status.now - FAILURE_IS_NEWS_FOR
    return Mail.objects.filter(state=State.FAILED, finished_at__gt=since).exists()
