"""Choosing mails on the command line."""

import operator
from functools import partial, reduce
from typing import Any
from uuid import UUID

from django.core.management.base import CommandParser
from django.db.models import Q

from mailqueue import schema
from mailqueue.management.base import UsageError
from mailqueue.models import Mail, MailQuerySet, State

# Any shorter ID is a mail's number.
SHORTEST_UUID = 20


def add_selection(parser: CommandParser, states: list[State]) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a mail's UUID, or its number")
    add = partial(parser.add_argument, action="append")
    add("--id", default=[], help="the same as ID; repeatable")
    add("--order", type=order_number, help="mails of this order; repeatable")
    add("--kind", help="mails of this kind; repeatable")
    add("--state", choices=[state.value for state in states], help="in this state; repeatable")


def order_number(text: str) -> int:
    return schema.number(text.strip().removeprefix("#"))


def selection(options: dict[str, Any]) -> MailQuerySet:
    """The mails that meet every condition given."""
    conditions = []
    if ids := options["ids"] + options["id"]:
        conditions.append(reduce(operator.or_, map(by_id, ids)))
    if options["order"]:
        conditions.append(Q(order_id__in=options["order"]))
    if options["kind"]:
        conditions.append(Q(kind__in=[kind.strip().lower() for kind in options["kind"]]))
    if options["state"]:
        conditions.append(Q(state__in=options["state"]))
    if not conditions:
        raise UsageError("Give an ID, --order, --kind or --state.")
    return Mail.objects.filter(*conditions)


def by_id(text: str) -> Q:
    try:
        if len(text) < SHORTEST_UUID:
            return Q(pk=schema.number(text))
        return Q(uuid=str(schema.read(text, UUID)))
    except schema.Malformed:
        raise UsageError(f"{text!r} is neither a UUID nor a mail's number.") from None
