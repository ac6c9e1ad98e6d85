"""How the listener stands, and what keeps events from the shop."""

from datetime import timedelta

from django.db.models import Count
from django.utils.translation import gettext_lazy as _

from mailqueue import clock, policy, shop
from mailqueue.models import EventState, Listener, Mode, Notifier, StockEvent

STALLED_AFTER = timedelta(minutes=20)

OBSTACLES = {
    "inactive": _("It is not active in the shop."),
    "switched_off": _("It is switched off in the settings."),
    "queue_off": _("The queue is not switched on."),
    "not_handled": _("The queue does not handle its mail (%(kind)s). See the settings."),
}
NOT_TOLD = _("%(notifier)s is not being told of stock changes. %(obstacle)s")
STALLED = _(
    "Stock changes are waiting, and the shop is not taking them. Check that its cron runs, and"
    " look in its PHP error log."
)
NOT_SCANNING = _(
    "Stock has not been checked for a while. Start the service with “mailqueue serve”, or have"
    " cron run “mailqueue restock --scheduled” every minute."
)
FAILED = _("Stock changes that could not be handed over: %(count)s. See why, and retry them.")


def counts() -> dict[str, int]:
    found = dict(StockEvent.objects.values_list("state").annotate(Count("pk")))
    return {state: found.get(state, 0) for state in EventState.values}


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


def is_stalled() -> bool:
    """Whether events that could go have long been waiting, with none going."""
    since, answered_at = clock.now() - STALLED_AFTER, Listener.load().answered_at
    if answered_at and answered_at > since:
        return False
    ready = [notifier for notifier, obstacle in obstacles().items() if not obstacle]
    return (
        StockEvent.objects.waiting().filter(notifier__in=ready, waiting_since__lte=since).exists()
    )


def warnings() -> list[str]:
    """Plain text, to be escaped like any other. A shop with no notifier gets none."""
    wanted = {n: obstacle for n, obstacle in obstacles().items() if n.active and n.enabled}
    if not wanted:
        return []
    waiting = StockEvent.objects.waiting()
    texts = [
        NOT_TOLD % {"notifier": notifier, "obstacle": obstacle}
        for notifier, obstacle in wanted.items()
        if obstacle and (notifier.declines or waiting.filter(notifier=notifier).exists())
    ]
    if is_stalled():
        texts.append(str(STALLED))
    since = Listener.load().scanned_at or min(notifier.added_at for notifier in wanted)
    if clock.now() - since > STALLED_AFTER and not shop.problem():
        texts.append(str(NOT_SCANNING))
    if failed := StockEvent.objects.filter(state=EventState.FAILED).count():
        texts.append(FAILED % {"count": failed})
    return texts
