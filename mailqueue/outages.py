"""Patience with a database that is away, full or over a limit."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from django.db import InterfaceError, OperationalError, connection

from mailqueue import marks

T = TypeVar("T")
logger = logging.getLogger(__name__)

# A lost connection, a deadlock or a lock time-out: trying again can help.
Unavailable = (OperationalError, InterfaceError)
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.25, 4
# The codes for too many connections, and for a user's hourly limits.
MYSQL_LIMITS = {1040, 1203, 1226}
# The codes for a full disk or table, a read-only server, and rights withdrawn over a quota.
MYSQL_REFUSALS = {3, 1021, 1030, 1114, 1142, 1290, 1836}
SQLITE_REFUSALS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")


def persistently(action: Callable[[], T]) -> T:
    """Repeat a transaction until the database takes it, however long that is."""
    outage = Outage()
    while True:
        try:
            result = action()
        except Unavailable as error:
            outage.wait(error)
        else:
            outage.end()
            return result


class Outage:
    """Ever longer pauses, since each try counts towards the limits that the shop shares."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def wait(self, error: Exception) -> None:
        if not self.seconds:
            logger.warning("Waiting for the database: %s", error)
        note_failure(error)
        connection.close()
        self.seconds = min(2 * self.seconds or FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS)
        time.sleep(self.seconds)

    def end(self) -> None:
        if self.seconds:
            marks.WRITE_REFUSED.clear()
            self.seconds = 0


def note_failure(error: Exception) -> None:
    """A database that can be read but not written looks healthy to whoever only reads."""
    if refuses_writes(error):
        marks.WRITE_REFUSED.set()


def refuses_writes(error: Exception) -> bool:
    if is_over_limit(error):
        return "max_updates" in str(error)
    name = getattr(error.__cause__, "sqlite_errorname", "")
    return name.startswith(SQLITE_REFUSALS) or bool(MYSQL_REFUSALS.intersection(error.args[:1]))


def is_over_limit(error: Exception) -> bool:
    return bool(MYSQL_LIMITS.intersection(error.args[:1]))
