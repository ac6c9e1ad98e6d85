"""The service's half of the hand-over: hears how the last events fared, and gives out the next."""

import secrets
from typing import Any

from django.db.models import Exists, OuterRef

from mailqueue import clock
from mailqueue.models import EventState, Listener, Notifier, Shop, StockEvent, StockStatus
from mailqueue.restock import events, field, notifiers
from mailqueue.restock.field import ActiveNotifier, HandoverResult, RestockField


def exchange(reported: RestockField) -> dict[str, Any]:
    """Answer the `restock` field of the paired shop's sync."""
    if is_quiet(reported):
        return {"claim": secrets.token_hex(16), "events": []}
    with Listener.locked() as listener:
        register(listener, reported.notifiers)
        for result in reported.results:
            settle(listener, result)

        # Until its first scan, the events are those of the site that was paired before.
        is_same_site = listener.site_token == Shop.load().site_token
        ready = notifiers.ready() if is_same_site else []
        token, chunk = events.claim(listener, ready)
    keys = {notifier.pk: notifier.key for notifier in ready}
    return {"claim": token, "events": [as_json(event, keys[event.notifier_id]) for event in chunk]}


def is_quiet(reported: RestockField) -> bool:
    """Whether there is nothing to store or to give out, as in most syncs. It costs one query."""
    if reported.results:
        return False
    due = StockEvent.objects.due(clock.now()).filter(notifier=OuterRef("pk"))
    active = Notifier.objects.filter(active=True).annotate(has_due=Exists(due))
    said = {notifier.key: notifier.fields() | {"has_due": False} for notifier in reported.notifiers}
    stored = {notifier["key"]: notifier for notifier in active.values()}
    return said.keys() == stored.keys() and all(said[k].items() <= stored[k].items() for k in said)


def as_json(event: StockEvent, notifier: str) -> dict[str, Any]:
    return {
        "id": event.pk,
        "notifier": notifier,
        "product": event.product_id,
        "status": StockStatus(event.new).slug,
        "moved_after": f"{event.moved_after:%Y-%m-%d %H:%M:%S.%f}",
    }


def register(listener: Listener, active: list[ActiveNotifier]) -> None:
    Notifier.objects.exclude(key__in=[notifier.key for notifier in active]).update(active=False)
    for notifier in active:
        Notifier.objects.update_or_create(
            key=notifier.key,
            defaults=notifier.fields() | {"active": True},
            create_defaults=notifier.fields() | {"added_at": listener.now},
        )


def settle(listener: Listener, reported: HandoverResult) -> None:
    """A result counts once, however late, unless the events have been claimed again."""
    claimed = StockEvent.objects.filter(pk__in=reported.ids, claim_token=reported.claim[:32])
    claimed = claimed.exclude(claim_token="")
    match result := reported.result:
        case "delivered":
            # Even if a scan has cancelled the event meanwhile: the notifier was told.
            events.end(listener, claimed, EventState.DELIVERED, "")
        case "announced" | "gone":
            events.end(listener, claimed.waiting(), EventState.CANCELLED, f"stock_{result}")
        case "superseded":
            events.supersede(listener, claimed)
        case "failed":
            events.fail(listener, claimed, reported.error[: field.TEXT_LENGTH])
        case "later":
            events.release(listener, claimed)
    if claimed.update(claim_token="") and result not in {"failed", "later"}:
        listener.answered_at = listener.now
