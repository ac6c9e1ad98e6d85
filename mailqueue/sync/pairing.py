"""Decides which site is the shop. Its copies hold the same secret, so the address decides."""

from contextlib import suppress

from django.db import Error as DatabaseError
from django.db import transaction

from mailqueue import clock, log
from mailqueue.models import Shop
from mailqueue.sync.report import Report


@transaction.atomic
def hear(report: Report) -> bool:
    """Record a sync, and return whether it came from the shop. The first to call becomes it."""
    shop = Shop.load(lock=True)
    url = report.facts["url"]
    # A known copy cannot be the first, or staging could claim a freshly installed service.
    is_shop = shop.is_at(url) if shop.url else not report.is_copy
    if not is_shop:
        Shop.objects.update(stranger_url=url, stranger_at=report.at)
    elif not report.is_copy:
        Shop.objects.update(synced_at=report.at, **report.facts)
    return is_shop


def note_refusal(code: str) -> None:
    """A shop with a wrong secret or clock cannot say so itself. The refusal stands regardless."""
    with suppress(DatabaseError):
        Shop.load()
        Shop.objects.update(refusal=code, refused_at=clock.now())


def pair(url: str, actor: str = "") -> None:
    """Make the site at this address the shop. No tables are trusted until it has synced."""
    Shop.load()
    Shop.objects.update(url=url, site_token="", stranger_url="", stranger_at=None)
    log.info("paired", actor=actor, url=url)
