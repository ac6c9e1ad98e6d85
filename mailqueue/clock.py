"""The one clock that senders on several machines can agree on: the database's."""

from datetime import UTC, datetime, timedelta

from django.db import connection
from django.utils import timezone


def now() -> datetime:
    if connection.vendor == "sqlite":
        return timezone.now()
    with connection.cursor() as cursor:
        cursor.execute("SELECT UTC_TIMESTAMP(6)")
        moment: datetime = cursor.fetchone()[0]
    return moment.replace(tzinfo=UTC)


def back_off(first: timedelta, longest: timedelta, *, doublings: int) -> timedelta:
    return min(longest, first * (1 << min(doublings, 10)))
