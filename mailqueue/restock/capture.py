"""Compares the shop's stock with what was last recorded, and records the moves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import NamedTuple

from mailqueue import clock, database, log, shop
from mailqueue.limits import BATCH_ROWS
from mailqueue.models import EventState, Listener, Shop, Stock, StockEvent
from mailqueue.restock import events
from mailqueue.shop import Difference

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
    with Listener.locked() as listener:
        token = Shop.load().site_token
        if token and token != listener.site_token:
            Stock.objects.all().delete()
            events.end(listener, StockEvent.objects.waiting(), EventState.CANCELLED, "stock_gone")
            listener.site_token, listener.scanned_at = token, None
        return listener


def scan(before: Listener, *, at_once: bool) -> Scan | None:
    """None if another scan overtook this one. The shop is read unlocked, so no sync waits on it."""
    differences = shop.stock_differences()
    with Listener.locked() as listener:
        if (listener.site_token, listener.scanned_at) != (before.site_token, before.scanned_at):
            return None
        done = record(listener, differences, at_once=at_once)
        listener.scanned_before_at, listener.scanned_at = listener.scanned_at, before.now
        if done.moves:
            log.info("stock_recorded", moves=done.moves, events=done.events)
        return done


def record(listener: Listener, differences: list[Difference], *, at_once: bool) -> Scan:
    new = [(seen.product_id, seen.live) for seen in differences if seen.recorded is None]
    database.insert(Stock, ["product_id", "status"], new)
    Stock.objects.exclude(unconfirmed=None).update(unconfirmed=None)

    moves = owed = 0
    for (old, unconfirmed, live), ids in alike(differences):
        products = Stock.objects.filter(product_id__in=ids)
        confirmed = unconfirmed == live
        if confirmed or at_once:
            moved_after = listener.scanned_before_at if confirmed else listener.scanned_at
            moves += products.update(status=live)
            owed += events.add(listener, ids, old, live, moved_after or listener.now)
        else:
            products.update(unconfirmed=live)
    return Scan(len(new), moves, owed)


def alike(differences: Iterable[Difference]) -> Iterator[tuple[tuple, list[int]]]:
    """The known products in batches that one statement can change together."""
    groups = defaultdict(list)
    for seen in differences:
        if seen.recorded is not None:
            groups[seen[1:]].append(seen.product_id)
    for statuses, ids in groups.items():
        for start in range(0, len(ids), BATCH_ROWS):
            yield statuses, ids[start : start + BATCH_ROWS]


def forget_vanished() -> None:
    ids = shop.vanished_products()
    for start in range(0, len(ids), BATCH_ROWS):
        with Listener.locked():
            Stock.objects.filter(product_id__in=ids[start : start + BATCH_ROWS]).delete()
