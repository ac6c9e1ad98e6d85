"""Compares the shop's stock with what was last recorded, and records the moves."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import F

from mailqueue import clock, database, log
from mailqueue.limits import BATCH_ROWS
from mailqueue.models import EventState, Listener, Shop, Stock, StockEvent, StockStatus
from mailqueue.restock import events
from mailqueue.shop import products
from mailqueue.shop.products import Difference

# An import that zeroes everything and refills it is seen by one scan at most, if it is this quick.
SCAN_EVERY = timedelta(minutes=5)


class Scan(NamedTuple):
    new_products: int
    moves: int
    events: int


def scan_if_due() -> Scan | None:
    """Record the moves on which this scan and the last agree. None if it is too soon for one."""
    listener = listener_of_this_site()
    if listener.scanned_at and clock.now() - listener.scanned_at < SCAN_EVERY:
        return None
    return scan(listener, at_once=False)


def scan_now() -> Scan:
    """Record every move at once, for a caller who knows that the import is over."""
    while not (done := scan(listener_of_this_site(), at_once=True)):
        pass
    return done


def listener_of_this_site() -> Listener:
    """Another site's product ids mean other products, so a new pairing starts afresh."""
    listener = Listener.read(Shop)
    if listener.beside(Shop).site_token == listener.site_token:
        return listener
    with Listener.locked() as listener:
        token = Shop.load().site_token
        if token and token != listener.site_token:
            Stock.objects.all().delete()
            events.end(listener, StockEvent.objects.waiting(), EventState.CANCELLED, "stock_gone")
            listener.site_token, listener.scanned_at = token, None
        return listener


def scan(before: Listener, *, at_once: bool) -> Scan | None:
    """None if another scan overtook this one. The shop is read unlocked, so no sync waits on it."""
    differences = products.stock_differences()
    with Listener.locked() as listener:
        if (listener.site_token, listener.scanned_at) != (before.site_token, before.scanned_at):
            return None
        done = record(listener, differences, at_once=at_once)
        listener.scanned_before_at, listener.scanned_at = listener.scanned_at, before.now
        if done.moves:
            log.info("stock_recorded", moves=done.moves, events=done.events)
        return done


def record(listener: Listener, differences: list[Difference], *, at_once: bool) -> Scan:
    new = [(seen.product_id, seen.live) for seen in differences if not seen.key]
    database.insert(Stock, ["product_id", "status"], new)

    changed = {seen.key: seen for seen in differences if seen.key}
    agreed = {key for key, seen in changed.items() if seen.unconfirmed == seen.live}
    last_seen = set(Stock.objects.moving().values_list("pk", flat=True))
    mark(sorted(last_seen - agreed), None)
    moves, owed = confirm(listener, listener.scanned_before_at) if agreed else (0, 0)

    fresh = {key: seen.live for key, seen in changed.items() if key not in agreed}
    for status in StockStatus.values:
        mark([key for key, live in fresh.items() if live == status], status)
    more_moves, more_owed = confirm(listener, listener.scanned_at) if fresh and at_once else (0, 0)
    return Scan(len(new), moves + more_moves, owed + more_owed)


def mark(keys: list[int], unconfirmed: int | None) -> None:
    for batch in in_batches(keys):
        database.update(Stock, batch, {"unconfirmed": unconfirmed})


def confirm(listener: Listener, moved_after: datetime | None) -> tuple[int, int]:
    """Take every unconfirmed status as true. Returns the numbers of moves and of events."""
    owed = events.add(listener, moved_after or listener.now)
    return Stock.objects.moving().update(status=F("unconfirmed"), unconfirmed=None), owed


def forget_vanished() -> None:
    for batch in in_batches(products.vanished_stock()):
        with Listener.locked():
            Stock.objects.filter(pk__in=batch).delete()


def in_batches(keys: list[int]) -> Iterator[list[int]]:
    return (keys[start : start + BATCH_ROWS] for start in range(0, len(keys), BATCH_ROWS))
