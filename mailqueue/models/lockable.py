"""A row that is locked for a transaction, and saved at its end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Self, TypeVar

from django.db import models, transaction

from mailqueue import clock, database
from mailqueue.models.singleton import Singleton
from mailqueue.models.together import Tables, Together

QS = TypeVar("QS", bound=models.QuerySet)
M = TypeVar("M", bound=models.Model)


class Lockable(Singleton):
    """A row whose lock puts the changes of other tables in order."""

    # The database's time once the row was read.
    now: datetime
    together: Together
    tracked: list[tuple[models.Model, dict[str, Any]]]

    class Meta:
        abstract = True

    @classmethod
    def tables(cls) -> Tables:
        """Those that are read in the same statement, and locked with it."""
        return (cls,)

    @classmethod
    def read(cls, *others: type[Singleton], lock: bool = False) -> Self:
        """The rows of the `others` come in the same statement, for `beside`."""
        tables = (*others, *cls.tables())
        if not (together := Together(tables, lock=lock)).rows:
            cls.install()
            for model in others:
                model.install()
            together = Together(tables, lock=lock)
        [row] = together.all(cls)
        row.now, row.together, row.tracked = clock.now(), together, []
        return row.track(row)

    @classmethod
    @contextmanager
    def locked(cls) -> Iterator[Self]:
        """A transaction that holds the row's lock, and saves what the block changed on it.

        The lock comes first, so that every read in the block sees all earlier commits.
        """
        with transaction.atomic():
            row = cls.read(lock=True)
            yield row
            for instance, before in row.tracked:
                if changed := changed_fields(instance, before):
                    database.update(type(instance), [instance.pk], changed)

    @classmethod
    def in_batches(cls, rows: QS, change: Callable[[Self, QS], int]) -> int:
        """Change the rows a batch at a time, so that the lock is never held for long."""
        count = 0
        for batch in database.batches(rows):
            with cls.locked() as row:
                count += change(row, rows.filter(pk__in=batch))
        return count

    def beside(self, model: type[M]) -> M:
        return self.together.all(model)[0]

    def track(self, instance: M) -> M:
        """Have `locked` save the changes of this row too."""
        self.tracked.append((instance, vars(instance).copy()))
        return instance


def changed_fields(instance: models.Model, before: dict[str, Any]) -> dict[str, Any]:
    values = vars(instance)
    names = (field.attname for field in instance._meta.concrete_fields)
    return {name: values[name] for name in names if values[name] != before[name]}
