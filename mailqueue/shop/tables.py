"""Opens the shop's tables for reading, once they have proved to be the paired site's own."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, connection
from django.utils.translation import gettext_lazy as _

from mailqueue import database
from mailqueue.models import Shop
from mailqueue.shop.proof import PROOF, Proof

# The least that MySQL allows. Its default for a locked table is a year, MariaDB's a day.
LOCK_WAIT_SECONDS = 1
LOCK_WAIT_TIMEOUT, DEADLOCK = 1205, 1213

CHECKS_ARE_OFF = _("The checks for stock changed by imports are off. %(cause)s")
CAUSES = {
    "separate": _("They need DATABASE_URL to name the shop's own database."),
    "unpaired": _("They start once the shop has synced."),
    "foreign": _(
        "The WordPress tables in this database belong to another site. DATABASE_URL must name the"
        " paired shop's database."
    ),
    "frozen": _(
        "The WordPress tables in this database have stopped changing, as in an old copy. If the"
        " shop has a new database, DATABASE_URL must name that one."
    ),
    "storage": _("It is not clear where WooCommerce keeps its orders. The next sync should tell."),
    "busy": _("The shop's tables are locked just now, as during a backup or an upgrade."),
    "refused": _(
        "They need DATABASE_URL to name the shop's own database, and a user who may read its"
        " tables. The database said: %(error)s"
    ),
}


class Unreadable(Exception):
    def __init__(self, code: str, error: str = "") -> None:
        self.code, self.error = code, error

    def __str__(self) -> str:
        return CHECKS_ARE_OFF % {"cause": CAUSES[self.code] % {"error": self.error}}


def select(shop: Shop, query: str, values: Sequence[Any] = ()) -> list[tuple]:
    """`{wp}` in the query stands for the shop's table prefix. Call this inside `reading`."""
    setting = f"lock_wait_timeout={LOCK_WAIT_SECONDS}"
    is_mariadb = getattr(connection, "mysql_is_mariadb", False)
    start = (
        f"SET STATEMENT {setting} FOR SELECT" if is_mariadb else f"SELECT /*+ SET_VAR({setting}) */"
    )
    return database.run(f"{start} {query.replace('{wp}', shop.table_prefix)}", values)


def paired_shop() -> Shop:
    if connection.vendor != "mysql":
        raise Unreadable("separate")
    shop = Shop.load()
    if not shop.site_token or not re.fullmatch(r"\w+", shop.table_prefix, re.ASCII):
        raise Unreadable("unpaired")
    return shop


@contextmanager
def reading() -> Iterator[Shop]:
    """Any failure in the block raises Unreadable, and leaves a transaction around it intact."""
    shop = paired_shop()
    select_verified(shop, "1")
    with failures_named():
        yield shop


@contextmanager
def failures_named() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        # A deadlock or a lost connection has taken the caller's transaction and locks with it.
        if error.args[0] == DEADLOCK or not connection.is_usable():
            raise
        code = "busy" if error.args[0] == LOCK_WAIT_TIMEOUT else "refused"
        raise Unreadable(code, str(error.args[-1])) from error


def select_verified(shop: Shop, query: str, values: Sequence[Any] = ()) -> list[tuple]:
    """The rows and the proof of their tables, in one statement. `shop` may be an old reading."""
    with failures_named():
        rows = select(shop, f"{PROOF} LEFT JOIN (SELECT {query}) found ON TRUE", values)
    width = len(Proof._fields)
    if flaw := Proof(*rows[0][:width]).flaw(shop) if rows else "unpaired":
        raise Unreadable(flaw)
    return [row[width:] for row in rows]


def why_unreadable() -> str:
    """Why the shop's tables cannot be read, and what to do about it. Empty if they can."""
    try:
        with reading() as shop:
            for name in ["posts", "postmeta", *(["wc_orders"] if shop.hpos else [])]:
                select(shop, f"1 FROM `{{wp}}{name}` LIMIT 0")
    except Unreadable as error:
        return str(error)
    return ""
