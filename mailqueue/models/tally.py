"""How many mails ended in each hour. Counting a million rows would be too slow."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from django.db import models

from mailqueue import database


def start_of_hour(moment: datetime) -> datetime:
    return moment.replace(minute=0, second=0, microsecond=0)


class Tally(models.Model):
    """Every column only grows, as Prometheus expects of a counter."""

    hour = models.DateTimeField(unique=True)
    sent = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    cancelled = models.PositiveIntegerField(default=0)
    # Those of the hour's endings that did not last, as when a mail bounced or was retried.
    sent_undone = models.PositiveIntegerField(default=0)
    failed_undone = models.PositiveIntegerField(default=0)
    cancelled_undone = models.PositiveIntegerField(default=0)
    sent_deleted = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.hour)

    @classmethod
    def add(cls, now: datetime, column: str, count: int) -> None:
        """The caller holds the queue's lock, so nobody else can be creating the hour's row."""
        hour = start_of_hour(now)
        if count and not database.increase(cls, column, count, hour=hour):
            cls.objects.create(hour=hour, **{column: count})

    @classmethod
    def undo(cls, endings: Iterable[tuple[str, datetime | None]]) -> None:
        """Takes the `state` and `finished_at` that mails are about to lose."""
        counts = Counter((state, start_of_hour(at)) for state, at in endings if at)
        for (state, hour), count in counts.items():
            cls.add(hour, f"{state}_undone", count)

    def lasting(self, state: str) -> int:
        return max(0, int(getattr(self, state) - getattr(self, f"{state}_undone")))
