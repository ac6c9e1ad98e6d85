"""The answer to each type of signed request."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from mailqueue import schema, tasks
from mailqueue.intake import enqueue
from mailqueue.models import QueueState, Shop
from mailqueue.monitoring import briefing
from mailqueue.queue import sold_out
from mailqueue.queue.export import export
from mailqueue.restock import field, handover
from mailqueue.shop import policy, report, reported, sync


class Person(Struct):
    address: str


def mail_enqueue(data: dict[str, Any]) -> dict[str, Any]:
    # Read first: once the mails are committed, nothing may turn the answer into a 503.
    settings = QueueState.read_settings()
    handled = enqueue.handle(data, settings)
    tasks.wake()
    answer = {
        "policy": policy.current(settings, handled.kinds.values()),
        "results": handled.results,
    }
    # The plugin asks with no mails before it posts a backlog.
    return answer if handled.results else answer | {"erasures": Shop.load().erasures}


def shop_sync(data: dict[str, Any]) -> dict[str, Any]:
    # A shop without WooCommerce sends no `restock`.
    restock = None if data.get("restock") is None else field.read(data["restock"])
    told = report.read(data)
    answer = sync.handle(told)
    if answer["paired"]:
        answer["restock"] = restock and handover.exchange(restock)
        answer["briefing"] = briefing.answer(told) if told.wants_briefing else None
    return answer


def order_status(data: dict[str, Any]) -> dict[str, Any]:
    reported.take_orders(data)
    return {"policy": policy.current()}


def product_status(data: dict[str, Any]) -> dict[str, Any]:
    if sold_out.release(reported.take_products(data)):
        tasks.wake()
    return {"policy": policy.current()}


def person_export(data: dict[str, Any]) -> dict[str, Any]:
    address = schema.read(data, Person).address
    try:
        person = export(address)
    except ValueError:
        # No mail can have been queued to what is not an address.
        person = None
    return {"policy": policy.current(), "person": person}


HANDLERS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    "mail.enqueue": mail_enqueue,
    "shop.sync": shop_sync,
    "order.status": order_status,
    "product.status": product_status,
    "person.export": person_export,
}
