"""A table with one row."""

from typing import Self

from django.db import connection, models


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
