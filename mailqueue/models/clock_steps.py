"""Keeps every wait and age true when somebody sets the database's clock.

The queue notes when each machine started, by that clock. When the answer changes, the clock was
set, and the stored times are moved by as much. Records of what has ended stay as they were written.
"""

import logging
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import models
from django.db.models import F, Value
from django.db.models.functions import Greatest

from mailqueue import clock, marks
from mailqueue.models.lockable import Lockable

logger = logging.getLogger(__name__)

RECORDS = {"LogEntry", "Tally", "TimelineEntry", "Tombstone"}
MACHINES_KEPT = 20
# A past event that is further ahead than this was recorded by a clock since set back.
AHEAD = timedelta(minutes=1)
STEPS_ADD_UP_FOR = timedelta(days=30)


class Timekeeper(Lockable):
    # Pairs of a machine's boot id and `Reading.booted_at`.
    boots = models.JSONField(default=list)
    clock_steps = models.PositiveIntegerField(default=0)
    clock_stepped_at = models.DateTimeField(null=True)
    # The sum of the recent steps.
    clock_gained_seconds = models.FloatField(default=0)

    class Meta:
        abstract = True

    def step_shown_by(self, reading: clock.Reading) -> timedelta:
        seconds = reading.booted_at - dict(self.boots).get(this_boot(), reading.booted_at)
        return timedelta(seconds=seconds if abs(seconds) > clock.STEP_SECONDS else 0)

    def note_boot(self) -> None:
        if this_boot() not in dict(self.boots):
            self.boots = [*self.boots, [this_boot(), clock.ask().booted_at]][-MACHINES_KEPT:]

    def follow_clock(self) -> None:
        """Under the lock. The row must be read again afterwards."""
        reading = clock.ask()
        if not (step := self.step_shown_by(reading)):
            return
        logger.warning("The database's clock was set by %+.0f seconds", step.total_seconds())
        marks.CLOCK_STEPPED.set()
        for rows, names in live_times():
            rows.update(**{name: F(name) + step for name in names})
        last_at = self.clock_stepped_at
        adds_up = last_at and reading.moment - step - last_at < STEPS_ADD_UP_FOR
        self.count_step(
            # The others note theirs anew. If they only drifted, they would undo this step.
            boots=[[this_boot(), reading.booted_at]],
            clock_stepped_at=reading.moment,
            clock_gained_seconds=step.total_seconds() + self.clock_gained_seconds * bool(adds_up),
        )

    def is_ahead(self, moment: datetime) -> bool:
        return moment > self.now + AHEAD

    def pull_back(self, latest: datetime) -> None:
        """The same for a clock that was set back unseen, as while the machine was off.

        Nobody knows since when it was fast, so what it recorded counts as having just happened.
        That frees no allowance and ages nothing.
        """
        logger.warning("Stored times are ahead of the database's clock, up to %s", latest)
        for rows, names in live_times():
            for name in names:
                moved = Greatest(F(name) - (latest - self.now), Value(self.now))
                rows.filter(**{f"{name}__gt": self.now}).update(**{name: moved})
        self.count_step()

    def count_step(self, **values: Any) -> None:
        self.row().update(clock_steps=self.clock_steps + 1, **values)

    def ago(self, length: timedelta) -> datetime:
        """Records before this time are surely that old, though the clock has jumped ahead."""
        moment = self.now - length
        if self.clock_stepped_at and moment < self.clock_stepped_at:
            return moment - timedelta(seconds=max(0, self.clock_gained_seconds))
        return moment


@cache
def this_boot() -> str:
    return Path("/proc/sys/kernel/random/boot_id").read_text().strip()


def live_times() -> Iterator[tuple[models.QuerySet, list[str]]]:
    for model in apps.get_app_config("mailqueue").get_models():
        fields = model._meta.concrete_fields
        names = [field.name for field in fields if isinstance(field, models.DateTimeField)]
        if names and model.__name__ not in RECORDS:
            rows = model._base_manager.all()
            yield rows.filter(finished_at=None) if "finished_at" in names else rows, names
