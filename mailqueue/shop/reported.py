"""Takes `order.status` and `product.status`, and answers from them."""

from typing import Annotated, Any

from django.db import connection
from msgspec import Meta, Struct

from mailqueue import clock, database, schema
from mailqueue.limits import BATCH_ROWS
from mailqueue.models import Mail
from mailqueue.models.shop import ReportedStatus
from mailqueue.queue import stale
from mailqueue.schema import Id, Items, Time

Status = Annotated[
    str, Meta(pattern=r"\A[^\x00-\x1f\ud800-\udfff]{1,64}\Z", description="1 to 64 characters")
]


class Change(Struct):
    id: Id
    status: Status


class Orders(Struct):
    orders: Items[Change]
    now: Time | None = None


class Products(Struct):
    products: Items[Change]
    now: Time | None = None


def take_orders(data: dict[str, Any]) -> None:
    told = schema.read(data, Orders)
    store("order", told.orders, told.now)


def take_products(data: dict[str, Any]) -> list[str]:
    """Returns what the mail of those that can be bought announces."""
    told = schema.read(data, Products)
    statuses = store("product", told.products, told.now)
    return [f"{name}:instock" for name, status in statuses.items() if status != stale.SOLD_OUT]


def store(kind: str, changes: list[Change], shop_time: str | None) -> dict[str, str]:
    at = clock.now()
    if shop_time:
        at = min(at, clock.from_system(schema.time("now", shop_time)))
    statuses = {f"{kind}:{change.id}": clean(change.status) for change in changes}
    ReportedStatus.objects.bulk_create(
        # In one order, so that two requests cannot deadlock.
        [ReportedStatus(subject=s, status=statuses[s], reported_at=at) for s in sorted(statuses)],
        batch_size=BATCH_ROWS,
        update_conflicts=True,
        update_fields=["status", "reported_at"],
        # MySQL finds the key by itself, and refuses to be told.
        unique_fields=["subject"] if connection.vendor == "sqlite" else None,
    )
    return statuses


def clean(status: str) -> str:
    return status.strip().lower().removeprefix("wc-")[:64]


def statuses(mails: list[Mail]) -> dict[int, str]:
    """What has been reported of each mail's subject since the mail was made, by the mail's key."""
    subjects = {mail.pk: stale.Announcement.of(mail).subject for mail in mails}
    rows = {row.subject: row for row in database.load(ReportedStatus, subject=subjects.values())}
    return {
        mail.pk: row.status
        for mail in mails
        if (row := rows.get(subjects[mail.pk])) and row.reported_at >= mail.created_at
    }
