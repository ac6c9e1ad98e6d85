"""What a kind of mail is, judging by its key, until staff choose otherwise."""

import re
from collections.abc import Collection, Mapping

from mailqueue.models import Kind, Priority

ACCOUNT = re.compile(
    r"password|new_account|account_(created|activat)|login|magic_link|verify_email"
)
ORDER = re.compile(r"order|invoice|fulfillment|^customer_note$")
RESTOCK = {"cwg_bis_instock", "bis_notification_received", "customer_stock_notification"}
# What a buyer waits for at checkout.
CHECKOUT = {"customer_processing_order", "customer_on_hold_order", "customer_failed_order"}


def is_account(key: str) -> bool:
    return bool(ACCOUNT.search(key))


def default(key: str, title: str = "") -> Kind:
    if key in CHECKOUT or is_account(key):
        priority = Priority.HIGH
    else:
        priority = Priority.LOW if key in RESTOCK else Priority.NORMAL
    handled = not is_account(key) and (key in RESTOCK or bool(ORDER.search(key)))
    return Kind(key=key, title=title[:255], handled=handled, priority=priority)


def register(titles: Mapping[str, str]) -> dict[str, Kind]:
    """Add unknown kinds with their defaults and refresh titles. Staff's choices stay."""
    known = {kind.key: kind for kind in Kind.objects.filter(key__in=titles)}
    for key, kind in known.items():
        if (title := titles[key][:255]) and title != kind.title:
            Kind.objects.filter(pk=kind.pk).update(title=title)
    new = {key: default(key, title) for key, title in titles.items() if key not in known}
    Kind.objects.bulk_create(new.values(), ignore_conflicts=True)
    return known | new


def priorities(keys: Collection[str]) -> dict[str, int]:
    return {key: kind.priority for key, kind in register(dict.fromkeys(keys, "")).items()}
