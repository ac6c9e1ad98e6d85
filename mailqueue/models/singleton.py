"""A table with one row."""

from typing import Self

from django.db import models


class Singleton(models.Model):
    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    @classmethod
    def load(cls, *, lock: bool = False) -> Self:
        rows = cls._default_manager
        return (rows.select_for_update() if lock else rows).get_or_create(pk=1)[0]
