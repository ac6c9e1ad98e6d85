"""Tables with one row."""

from typing import Self

from django.db import models

from mailqueue import database


class Singleton(models.Model):
    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    @classmethod
    def load(cls, *, lock: bool = False) -> Self:
        if not lock and (found := database.load(cls)):
            return found[0]
        rows = cls._default_manager.select_for_update() if lock else cls._default_manager
        return rows.get_or_create(pk=1)[0]

    @classmethod
    def install(cls) -> None:
        cls.load()

    @classmethod
    def row(cls) -> models.QuerySet[Self]:
        return cls._default_manager.filter(pk=1)
