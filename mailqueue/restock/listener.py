"""What the schedule and staff ask of the listener."""

from contextlib import suppress

from mailqueue import log
from mailqueue.models import Notifier, StockEventQuerySet
from mailqueue.queue import sold_out
from mailqueue.restock import events, scans
from mailqueue.shop.tables import Unreadable


def run_scheduled() -> None:
    """Does nothing until a scan is due. If the shop cannot be read, the dashboard says so."""
    with suppress(Unreadable):
        if not (scan := scans.scan_if_due()):
            return
        follow(scan)
        scans.forget_vanished()
    events.age_out()
    events.sweep()


def run_now() -> scans.Scan:
    """Raises Unreadable."""
    events.age_out()
    return follow(scans.scan_now())


def follow(scan: scans.Scan) -> scans.Scan:
    """Mail may be waiting for one of the products that moved."""
    if scan.moves:
        sold_out.release()
    return scan


def retry(chosen: StockEventQuerySet, actor: str = "") -> int:
    if count := events.retry(chosen):
        log.info("stock_events_retried", actor=actor, count=count)
    return count


def switch(notifier: Notifier, on: bool, actor: str = "") -> None:
    if Notifier.objects.filter(pk=notifier.pk, enabled=not on).update(enabled=on):
        log.info("notifier_on" if on else "notifier_off", actor=actor, notifier=notifier.title)
