"""The kinds of mail: their defaults, judging by their keys, and staff's changes."""

import re
from collections.abc import Mapping
from typing import Any

from mailqueue import database, log
from mailqueue.limits import MAX_KIND_LENGTH
from mailqueue.models import Kind, Mail, Priority, QueueState, State
from mailqueue.models.kind import Handling
from mailqueue.schema import Malformed

LOGIN_LINK = re.compile(
    r"password|new_account|account_(created|activat)|login|magic_link|verify_email"
)
ORDER = re.compile(r"order|invoice|fulfillment|^customer_note$")
RESTOCK = {"cwg_bis_instock", "bis_notification_received", "customer_stock_notification"}
# What a buyer waits for at checkout.
CHECKOUT = {"customer_processing_order", "customer_on_hold_order", "customer_failed_order"}
STOCK_ALERT = "stock_alert"


def clean_key(text: str | None) -> str:
    key = (text or "").strip().lower()
    if len(key) > MAX_KIND_LENGTH or not (text or "").isprintable():
        raise Malformed(f"kind must be one line of at most {MAX_KIND_LENGTH} characters")
    return key or Kind.UNNAMED


def is_account_mail(key: str) -> bool:
    if key.startswith(Kind.ORIGINS):
        return key in Kind.WORDPRESS_ACCOUNT
    return bool(LOGIN_LINK.search(key))


def has_login_link(key: str) -> bool:
    """Of mail from outside WooCommerce we cannot tell, so it is treated as if it had one."""
    return key.startswith(Kind.ORIGINS) or is_account_mail(key)


def defaults(key: str) -> tuple[Handling, Priority]:
    if is_account_mail(key):
        return Handling.DIRECT, Priority.HIGH
    if key.startswith(("plugin:", "theme:")):
        # It may be a login code. In a burst it is not, and then no mail is high priority.
        return Handling.BURSTS, Priority.HIGH
    if key in RESTOCK:
        return Handling.QUEUE, Priority.LOW
    if ORDER.search(key):
        return Handling.QUEUE, Priority.HIGH if key in CHECKOUT else Priority.NORMAL
    return Handling.DIRECT if key == STOCK_ALERT else Handling.BURSTS, Priority.NORMAL


def register(titles: Mapping[str, str]) -> dict[str, Kind]:
    """Add unknown kinds and refresh titles; staff's choices stay. Returns every kind by its key."""
    known = {kind.key: kind for kind in database.load(Kind)}
    for key, given in titles.items():
        title = given[:255]
        if key not in known:
            handling, priority = defaults(key)
            # To MySQL, keys that differ by an accent are one key, and so they are one kind.
            known[key], _ = Kind.objects.get_or_create(
                key=key, defaults={"title": title, "handling": handling, "priority": priority}
            )
        elif title and title != known[key].title:
            Kind.objects.filter(key=key).update(title=title)
    return known


def change(kind: Kind, values: Mapping[str, Any], actor: str = "") -> None:
    """Save any of `handling`, `priority` and `account`."""
    stored = Kind.objects.get(pk=kind.pk)
    for name, new in values.items():
        if getattr(stored, name) != new:
            setattr(stored, name, new)
            stored.save(update_fields=[name])
            shown = stored.account_name if name == "account" else new
            log.info("kind_changed", actor=actor, kind=stored.key, setting=name, new=shown)
            if name == "priority":
                reprioritise(stored)


def reprioritise(kind: Kind) -> None:
    """Give unsent mail its kind's new priority, except where staff moved it up."""
    mails = Mail.objects.filter(kind=kind.key).exclude(state=State.SENT)
    mails = mails.exclude(priority__in=[Priority.NEXT, kind.priority])
    QueueState.in_batches(mails, lambda queue, batch: batch.update(priority=kind.priority))
