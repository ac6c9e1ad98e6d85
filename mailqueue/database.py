"""What the ORM lacks: fast inserts, batches, and patience with a database that falters."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError, connection, models

from mailqueue.limits import BATCH_ROWS

T = TypeVar("T")
logger = logging.getLogger(__name__)

# A lost connection, a deadlock or a lock time-out: trying again can help.
Unavailable = (OperationalError, InterfaceError)
RECONNECT_SECONDS = 0.25


def insert(
    model: type[models.Model], names: Sequence[str], rows: Iterable[tuple], **shared: Any
) -> None:
    """Insert rows of ready database values; other columns get `shared`, or their default.

    Unlike `bulk_create`, this builds no instances, and the driver keeps each statement
    small enough for a low `max_allowed_packet`.
    """
    fields = {f.attname: f for f in model._meta.concrete_fields if not f.primary_key}
    varying = [fields.pop(name) for name in names]
    rest = tuple(
        field.get_db_prep_save(shared.get(name, field.get_default()), connection)
        for name, field in fields.items()
    )
    quote = connection.ops.quote_name
    columns = [quote(str(field.column)) for field in (*varying, *fields.values())]
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(columns)})"
            f" VALUES ({', '.join(['%s'] * len(columns))})",
            [row + rest for row in rows],
        )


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


def persistently(action: Callable[[], T]) -> T:
    """Repeat a transaction until the database takes it, however long that is."""
    reported = False
    while True:
        try:
            return action()
        except Unavailable as error:
            if not reported:
                logger.warning("Waiting for the database: %s", error)
                reported = True
            connection.close()
            time.sleep(RECONNECT_SECONDS)
