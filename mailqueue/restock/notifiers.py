"""What keeps stock changes from each of the shop's notifiers."""

from datetime import datetime, timedelta

from django.utils.translation import gettext_lazy as _

from mailqueue.models import Listener, Mode, Notifier, StockEvent
from mailqueue.shop import policy

STALLED_AFTER = timedelta(minutes=20)

OBSTACLES = {
    "inactive": _("It is not active in the shop."),
    "switched_off": _("It is switched off in the settings."),
    "queue_off": _("The queue is not switched on."),
    "not_handled": _("The queue does not handle its mail (%(kind)s). See the mail kinds."),
}


def obstacles() -> dict[Notifier, str]:
    """Every notifier that the shop has had, with why it gets no events now. Empty if it does."""
    queued = policy.current()

    def obstacle(notifier: Notifier) -> str:
        found = {
            "inactive": not notifier.active,
            "switched_off": not notifier.enabled,
            "queue_off": queued["mode"] != Mode.ENABLED,
            "not_handled": notifier.kind not in queued["kinds"],
        }
        texts = (OBSTACLES[code] % {"kind": notifier.kind} for code in found if found[code])
        return next(texts, notifier.declines)

    return {notifier: obstacle(notifier) for notifier in Notifier.objects.all()}


def ready() -> list[Notifier]:
    return [notifier for notifier, obstacle in obstacles().items() if not obstacle]


def is_stalled(now: datetime) -> bool:
    """Whether events that could go have long been waiting, with none going."""
    since, answered_at = now - STALLED_AFTER, Listener.load().answered_at
    if answered_at and answered_at > since:
        return False
    old = StockEvent.objects.waiting().filter(waiting_since__lte=since)
    return old.filter(notifier__in=ready()).exists()
