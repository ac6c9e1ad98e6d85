"""What the ORM lacks: quick statements for the busiest paths, and batches."""

from binascii import hexlify
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Sized
from functools import cache
from operator import attrgetter
from types import NoneType
from typing import Any, TypeVar

from django.db import connection, connections, models

from mailqueue.limits import BATCH_ROWS

M = TypeVar("M", bound=models.Model)

# Under the lowest `max_allowed_packet` that hosts set.
MAX_STATEMENT_BYTES = 768 * 1024


def load(model: type[M], **among: Collection) -> list[M]:
    """`filter(name__in=…)` in order of key, without the ORM's time to compile it."""
    if not all(among.values()):
        return []
    tests = [f"{column(model, name)} IN ({places(values)})" for name, values in among.items()]
    where = f"WHERE {' AND '.join(tests)}" if tests else ""
    values = [value for values in among.values() for value in values]
    return instances(model, run(f"SELECT {columns(model)} FROM {table(model)} {where}", values))


def instances(model: type[M], rows: Iterable[Sequence]) -> list[M]:
    """From rows of all its `columns`, in order of key."""
    names, converters, database = *layout(model), connections["default"]
    found = []
    for values in map(list, rows):
        for index, convert, expression in converters:
            values[index] = convert(values[index], expression, database)
        found.append(model.from_db("default", names, values))
    return sorted(found, key=attrgetter("id"))


@cache
def layout(model: type[models.Model]) -> tuple[list[str], list[tuple[int, Callable, Any]]]:
    """The names of its fields, and how to convert those that need it."""
    fields = model._meta.concrete_fields
    converters = [
        (index, convert, expression)
        for index, expression in enumerate(field.get_col(model._meta.db_table) for field in fields)
        for convert in connection.ops.get_db_converters(expression)
        + expression.get_db_converters(connection)
    ]
    return [field.attname for field in fields], converters


def insert(
    model: type[models.Model], names: Sequence[str], rows: Iterable[tuple], **shared: Any
) -> None:
    """Insert rows of ready database values; other columns get `shared`, or their default.

    Unlike `bulk_create`, this builds no instances and keeps each statement small.
    """
    head, defaults = insertion(model, (*names, *shared))
    rest = (*prepared(model, shared), *defaults)
    with connection.cursor() as cursor:
        if connection.vendor == "mysql":
            for values in mysql_values(rows, rest):
                cursor.execute(head.encode() + values)  # type: ignore[arg-type]
        else:
            cursor.executemany(f"{head}({places((*names, *rest))})", [row + rest for row in rows])


@cache
def insertion(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    """The start of the statement, and the values of the columns that follow those named."""
    fields = (field for field in model._meta.concrete_fields if not field.primary_key)
    defaults = {f.attname: f.get_default() for f in fields if f.attname not in names}
    named = ", ".join(column(model, name) for name in (*names, *defaults))
    return f"INSERT INTO {table(model)} ({named}) VALUES ", prepared(model, defaults)


def update(model: type[models.Model], keys: Sequence[int], values: Mapping[str, Any]) -> None:
    """Set plain values by primary key. The ORM takes longer to say it than the server to do it."""
    changes = ", ".join(f"{column(model, name)} = %s" for name in values)
    run(
        f"UPDATE {table(model)} SET {changes} WHERE id IN ({places(keys)})",
        [*prepared(model, values), *keys],
    )


def update_each(model: type[models.Model], changes: Mapping[int, Mapping[str, Any]]) -> None:
    """Change rows by their keys, with one statement for all that change alike."""
    alike: dict[tuple, list[int]] = {}
    for pk, values in changes.items():
        alike.setdefault(tuple(values.items()), []).append(pk)
    for items, keys in alike.items():
        update(model, keys, dict(items))


def increase(model: type[models.Model], name: str, count: int, **where: Any) -> bool:
    """Add to a column. False if no row has these values."""
    counter = column(model, name)
    tests = " AND ".join(f"{column(model, name)} = %s" for name in where)
    with connection.cursor() as cursor:
        statement = f"UPDATE {table(model)} SET {counter} = {counter} + %s WHERE {tests}"
        cursor.execute(statement, [count, *prepared(model, where)])
        return bool(cursor.rowcount)


def run(statement: str, values: Sequence[Any] | None = None) -> list[tuple]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall())


def places(values: Sized) -> str:
    return ", ".join(["%s"] * len(values))


@cache
def table(model: type[models.Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


@cache
def columns(model: type[models.Model]) -> str:
    fields = model._meta.concrete_fields
    return ", ".join(f"{table(model)}.{column(model, field.name)}" for field in fields)


@cache
def column(model: type[models.Model], name: str) -> str:
    return connection.ops.quote_name(field_of(model, name).column)


def field_of(model: type[models.Model], name: str) -> Any:
    return model._meta.get_field(name)


def prepared(model: type[models.Model], values: Mapping[str, Any]) -> list[Any]:
    database = connections["default"]
    return [field_of(model, name).get_db_prep_save(values[name], database) for name in values]


def mysql_values(rows: Iterable[tuple], rest: tuple) -> Iterator[bytes]:
    """Lists of rows for one statement each.

    The driver's `executemany` would escape the shared values again for every row, and a body
    letter by letter as if it were text, which the server must then read the same way.
    """
    driver = connection.connection
    writers: dict[type, Callable[[Any], bytes]] = {
        bytes: lambda data: b"x'%b'" % hexlify(data),
        int: b"%d".__mod__,
        bool: b"%d".__mod__,
        NoneType: lambda none: b"NULL",
        str: driver.string_literal,
    }

    def literals(values: tuple) -> list[bytes]:
        return [writers.get(type(value), driver.literal)(value) for value in values]

    tail = literals(rest)
    statement: list[bytes] = []
    size = 0
    for row in rows:
        values = b"(%b)" % b",".join(literals(row) + tail)
        if statement and size + len(values) > MAX_STATEMENT_BYTES:
            yield b",".join(statement)
            statement, size = [], 0
        statement.append(values)
        size += len(values)
    if statement:
        yield b",".join(statement)


def batches(queryset: models.QuerySet) -> Iterator[list[int]]:
    """The primary keys of a queryset, a batch at a time, safe while its rows change."""
    keys = queryset.order_by("pk").values_list("pk", flat=True)
    last = 0
    while batch := list(keys.filter(pk__gt=last)[:BATCH_ROWS]):
        yield batch
        last = batch[-1]


def delete_in_batches(queryset: models.QuerySet) -> int:
    rows = queryset.model._base_manager
    return sum(rows.filter(pk__in=batch).delete()[0] for batch in batches(queryset))
