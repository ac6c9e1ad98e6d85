"""Reads several small tables, and the database's time, in one statement."""

from functools import cache
from typing import TypeVar

from django.db import connection, models

from mailqueue import clock, database

M = TypeVar("M", bound=models.Model)
Tables = tuple[type[models.Model], ...]


class Together:
    """The cross join of the tables, so all but the last should have one row."""

    def __init__(self, tables: Tables, *, lock: bool = False) -> None:
        self.tables = tables
        self.rows = database.run(statement(tables, lock))
        if self.rows:
            self.reading = clock.note(self.rows[-1][-1])

    def all(self, model: type[M]) -> list[M]:
        """By primary key. Instances are built only when asked for, which is the costly part."""
        widths = [len(table._meta.concrete_fields) for table in self.tables]
        index = self.tables.index(model)
        start = sum(widths[:index])
        return database.instances(model, {row[start : start + widths[index]] for row in self.rows})


@cache
def statement(tables: Tables, lock: bool) -> str:
    is_mysql = connection.vendor == "mysql"
    columns = [*map(database.columns, tables), clock.MYSQL_TIME if is_mysql else "NULL"]
    # In the order given, so that everybody takes the locks in the same order.
    source = (" STRAIGHT_JOIN " if is_mysql else " CROSS JOIN ").join(map(database.table, tables))
    return f"SELECT {', '.join(columns)} FROM {source}{' FOR UPDATE' if lock and is_mysql else ''}"
