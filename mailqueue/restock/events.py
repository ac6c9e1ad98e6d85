"""Every change of a stock event's state. Those that take the listener run under its lock."""

import secrets
from datetime import datetime, timedelta
from functools import partial

from django.db import connection
from django.db.models import Exists, OuterRef

from mailqueue import clock, database, log
from mailqueue.models import (
    EventState,
    Listener,
    Notifier,
    QueueState,
    Stock,
    StockEvent,
    StockEventQuerySet,
    StockStatus,
)

CHUNK = 1000
# Longer than the three minutes for which CodeWooGeek's notifier may remember a cut-off hand-over.
CLAIM_LIFE = timedelta(minutes=5)
MAX_ATTEMPTS = 5


# Only our own tables are named here, so no row of the shop's is locked.
INSERT = f"""INSERT INTO {StockEvent._meta.db_table} (
        product_id, `old`, `new`, notifier_id, moved_after, recorded_at, waiting_since, not_before,
        state, attempts, reason, error, claim_token
    )
    SELECT product_id, status, unconfirmed, %(notifier)s, %(moved_after)s,
        %(now)s, %(now)s, %(now)s, '{EventState.PENDING}', 0, '', '', ''
    FROM {Stock._meta.db_table} WHERE unconfirmed IN %(statuses)s ORDER BY id"""


def add(listener: Listener, moved_after: datetime) -> int:
    """Add an event for each move and each notifier that acts on it, in place of any earlier."""
    moving = Stock.objects.moving().filter(product_id=OuterRef("product_id"))
    replaced = {"superseded": moving.filter(unconfirmed=OuterRef("old")), "coalesced": moving}
    for reason, products in replaced.items():
        earlier = StockEvent.objects.waiting().filter(Exists(products))
        end(listener, earlier, EventState.CANCELLED, f"stock_{reason}")

    count, stamp = 0, connection.ops.adapt_datetimefield_value
    times = {"now": stamp(listener.now), "moved_after": stamp(moved_after)}
    with connection.cursor() as cursor:
        for notifier in Notifier.objects.filter(active=True, enabled=True):
            statuses = [status.value for status in StockStatus if status.slug in notifier.moves]
            if statuses:
                cursor.execute(INSERT, times | {"notifier": notifier.pk, "statuses": statuses})
                count += cursor.rowcount
    return count


def end(listener: Listener, events: StockEventQuerySet, state: EventState, reason: str) -> int:
    return events.update(state=state, reason=reason, finished_at=listener.now)


def claim(listener: Listener, notifiers: list[Notifier]) -> tuple[str, list[StockEvent]]:
    """The oldest due events, and the token that the shop's report on them must bear."""
    token = secrets.token_hex(16)
    due = StockEvent.objects.due(listener.now).filter(notifier__in=notifiers)
    chunk = list(due.order_by("pk")[:CHUNK])
    StockEvent.objects.filter(pk__in=[event.pk for event in chunk]).update(
        state=EventState.CLAIMED, claim_token=token, not_before=listener.now + CLAIM_LIFE
    )
    return token, chunk


def release(listener: Listener, events: StockEventQuerySet) -> None:
    events.waiting().update(state=EventState.PENDING, not_before=listener.now)


def supersede(listener: Listener, events: StockEventQuerySet) -> None:
    """The shop found another status, perhaps only because an import has zeroed the stock for a
    moment. The recorded status is set back too, so that a scan records the move again.
    """
    for event in events.waiting():
        Stock.objects.filter(product_id=event.product_id, status=event.new).update(status=event.old)
    end(listener, events.waiting(), EventState.CANCELLED, "stock_superseded")


def fail(listener: Listener, events: StockEventQuerySet, error: str) -> None:
    for event in events.waiting():
        event.error, event.reason = error, "stock_error"
        event.state = EventState.PENDING
        event.not_before = listener.now + CLAIM_LIFE * 2**event.attempts
        event.attempts += 1
        if event.attempts >= MAX_ATTEMPTS:
            event.state, event.finished_at = EventState.FAILED, listener.now
            log.error("stock_failed", product=event.product_id, error=error)
        event.save()


def retry(events: StockEventQuerySet) -> int:
    def change(listener: Listener, batch: StockEventQuerySet) -> int:
        times = {"waiting_since": listener.now, "not_before": listener.now, "finished_at": None}
        return batch.update(state=EventState.PENDING, reason="", attempts=0, **times)

    return Listener.in_batches(events.retryable(), change)


def age_out() -> None:
    change = partial(end, state=EventState.CANCELLED, reason="stock_aged_out")
    if count := Listener.in_batches(StockEvent.objects.too_old(clock.now()), change):
        log.warning("stock_events_aged_out", count=count)


def sweep() -> None:
    """What staff could still retry is kept as long as failed mail, the rest as long as sent."""
    queue = QueueState.read()
    settings = queue.settings
    retryable = StockEvent.objects.retryable()
    for events, days in [
        (retryable, settings.keep_failed_days),
        (StockEvent.objects.exclude(pk__in=retryable), settings.keep_sent_days),
    ]:
        database.delete_in_batches(events.filter(finished_at__lt=queue.ago(timedelta(days=days))))
