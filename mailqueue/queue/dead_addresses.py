"""Addresses that do not exist. Hosts block an account whose mail keeps failing, so bulk mail
spares them for a while. Order mail is always tried."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Lower

from mailqueue.models import Mail, Priority, Recipient, State
from mailqueue.models.bounces import DeadAddress

SKIPPED_FOR = timedelta(days=30)
# The reason with which a skipped mail is cancelled.
REASON = "dead_address"


def remember(address: str, now: datetime) -> None:
    forget(address)
    DeadAddress.objects.create(address=address.lower(), until=now + SKIPPED_FOR)


def forget(address: str) -> None:
    DeadAddress.objects.filter(pk__in=[row.pk for row in rows_of(address)]).delete()


def rows_of(address: str) -> list[DeadAddress]:
    similar = DeadAddress.objects.filter(address=address.lower())
    return [row for row in similar if row.address == address.lower()]


def prune(now: datetime) -> None:
    DeadAddress.objects.filter(until__lte=now).delete()


def to_skip(mails: Sequence[Mail], now: datetime) -> set[int]:
    """The keys of those that have only dead addresses to go to. At most one query."""
    keys = {
        mail.pk
        for mail in mails
        if mail.priority == Priority.LOW and not (mail.order_id or mail.forced or mail.doubts)
    }
    if not keys:
        return keys
    dead = DeadAddress.objects.filter(address=Lower(OuterRef("address")), until__gt=now)
    recipients = Recipient.objects.filter(mail__in=keys, state=State.PENDING).order_by()
    rows = recipients.values_list("mail", "address", Subquery(dead.values("address")[:1]))
    return keys - {key for key, address, found in rows if found != address.lower()}
