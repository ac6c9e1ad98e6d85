"""What the schedule and staff ask of the listener."""

from contextlib import suppress

from mailqueue import log, shop
from mailqueue.models import Notifier, StockEventQuerySet
from mailqueue.restock import capture, events


def run_scheduled() -> None:
    """Meant for every minute. Where the shop cannot be read, the dashboard says so already."""
    with suppress(shop.Unreadable):
        if not capture.scan_if_due():
            return
        capture.forget_vanished()
    tidy()


def run_now() -> capture.Scan:
    """Raises shop.Unreadable."""
    done = capture.scan_now()
    tidy()
    return done


def tidy() -> None:
    events.age_out()
    events.sweep()


def retry(chosen: StockEventQuerySet, actor: str = "") -> int:
    if count := events.retry(chosen):
        log.info("stock_events_retried", actor=actor, count=count)
    return count


def switch(notifier: Notifier, on: bool, actor: str = "") -> None:
    if Notifier.objects.filter(pk=notifier.pk, enabled=not on).update(enabled=on):
        log.info("notifier_on" if on else "notifier_off", actor=actor, notifier=notifier.title)
