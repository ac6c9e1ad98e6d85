"""The service's half of the hand-over: hears how the last events fared, and gives out the next."""

from typing import Any

from mailqueue.models import EventState, Listener, Notifier, Shop, StockEvent, StockStatus
from mailqueue.restock import events, overview
from mailqueue.restock.report import Report


def exchange(told: Report | None) -> dict[str, Any] | None:
    """Answer the `restock` field of the paired shop's sync."""
    if told is None:
        return None
    with Listener.locked() as listener:
        register(listener, told.notifiers)
        for (token, result, error), ids in told.results.items():
            settle(listener, token, ids, result, error)

        # Until its first scan, the events are those of the site that was paired before.
        is_same_site = listener.site_token == Shop.load().site_token
        ready = [n for n, obstacle in overview.obstacles().items() if is_same_site and not obstacle]
        token, chunk = events.claim(listener, ready)
    keys = {notifier.pk: notifier.key for notifier in ready}
    return {
        "claim": token,
        "events": [
            {
                "id": event.pk,
                "notifier": keys[event.notifier_id],
                "product": event.product_id,
                "status": StockStatus(event.new).slug,
                "moved_after": f"{event.moved_after:%Y-%m-%d %H:%M:%S.%f}",
            }
            for event in chunk
        ],
    }


def register(listener: Listener, notifiers: dict[str, dict[str, Any]]) -> None:
    Notifier.objects.exclude(key__in=notifiers).update(active=False)
    for key, facts in notifiers.items():
        Notifier.objects.update_or_create(
            key=key,
            defaults=facts | {"active": True},
            create_defaults=facts | {"added_at": listener.now},
        )


def settle(listener: Listener, token: str, ids: list[int], result: str, error: str) -> None:
    """A report counts once, however late, unless the events have been claimed again."""
    claimed = StockEvent.objects.filter(pk__in=ids, claim_token=token).exclude(claim_token="")
    match result:
        case "delivered":
            # Even if a scan has cancelled the event meanwhile: the notifier was told.
            events.end(listener, claimed, EventState.DELIVERED, "")
        case "announced" | "gone":
            events.end(listener, claimed.waiting(), EventState.CANCELLED, f"stock_{result}")
        case "superseded":
            events.supersede(listener, claimed)
        case "failed":
            events.fail(listener, claimed, error)
        case "later":
            events.release(listener, claimed)
    if claimed.update(claim_token="") and result not in {"failed", "later"}:
        listener.answered_at = listener.now
