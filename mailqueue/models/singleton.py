"""A table with one row."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Self

from django.db import connection, models, transaction

from mailqueue import clock


class Singleton(models.Model):
    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    @classmethod
    def load(cls, *, lock: bool = False) -> Self:
        # Every send loads several of these, and building the query costs more than running it.
        locking = " FOR UPDATE" if lock and connection.features.has_select_for_update else ""
        for row in cls._default_manager.raw(
            f"SELECT * FROM {cls._meta.db_table} WHERE id = 1{locking}"
        ):
            return row
        return cls._default_manager.get_or_create(pk=1)[0]


class Lockable(Singleton):
    """A row whose lock puts the changes of other tables in order."""

    # Set by `locked`: the database's time once the lock was had.
    now: datetime

    class Meta:
        abstract = True

    @classmethod
    @contextmanager
    def locked(cls) -> Iterator[Self]:
        """A transaction that holds the row, and saves what the block changed on it.

        The lock comes first, so that every read in the block sees all earlier commits.
        """
        with transaction.atomic():
            row = cls.load(lock=True)
            row.now = clock.now()
            before = row.values()
            yield row
            if changed := {k: v for k, v in row.values().items() if v != before[k]}:
                cls._default_manager.update(**changed)

    def values(self) -> dict[str, Any]:
        return {field.attname: getattr(self, field.attname) for field in self._meta.concrete_fields}
