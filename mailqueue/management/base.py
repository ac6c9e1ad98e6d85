"""What the commands share: plain errors, an actor's name, and choosing mails."""

import argparse
import getpass
import operator
from functools import reduce
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import Error as DatabaseError
from django.db.models import Q

from mailqueue import payload
from mailqueue.models import Mail, MailQuerySet, State

EXIT_USAGE = 2


class QueueCommand(BaseCommand):
    # `doctor` runs the checks. Here they would only slow every start.
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except DatabaseError as error:
            hint = "Run `migrate` if this is a new or upgraded installation, or `doctor`."
            raise CommandError(f"The database cannot be used: {error}\n{hint}") from error

    @property
    def actor(self) -> str:
        return f"{getpass.getuser()} (shell)"


def add_selection(parser: CommandParser, states: list[State]) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a mail's UUID, or its number")
    parser.add_argument("--id", action="append", default=[], help=argparse.SUPPRESS)
    parser.add_argument(
        "--order", action="append", type=order_number, help="mails of this order; repeatable"
    )
    parser.add_argument("--kind", action="append", help="mails of this kind; repeatable")
    parser.add_argument(
        "--state",
        action="append",
        choices=[state.value for state in states],
        help="mails in this state; repeatable",
    )


def order_number(text: str) -> int:
    return payload.clean_id("order", text.strip().removeprefix("#"))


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
        raise CommandError("Give an ID, --order, --kind or --state.", returncode=EXIT_USAGE)
    return Mail.objects.filter(*conditions)


def by_id(text: str) -> Q:
    try:
        if len(text) < 20:
            return Q(pk=payload.clean_id("id", text))
        return Q(uuid=payload.clean_uuid(text))
    except payload.Malformed:
        message = f"{text!r} is neither a UUID nor a mail's number."
        raise CommandError(message, returncode=EXIT_USAGE) from None
