"""A page costs the same few queries however much mail there is."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from mailqueue import log
from mailqueue.limits import BATCH_ROWS
from mailqueue.models import Mail
from mailqueue.queue import controls, word_index
from tests.admin.pages import LOG, MAILS, queue_many

MOST_QUERIES = {
    "/admin/": 40,
    "/admin/live/": 40,
    MAILS: 22,
    f"{MAILS}?state=pending&kind=customer_completed_order&since=2020-01-01": 28,
    f"{MAILS}?q=jana@example.cz": 22,
    f"{MAILS}?q=7": 24,
    f"{MAILS}?q=order": 24,
    LOG: 12,
    f"{LOG}?q=refused": 15,
}


def queries(client, url):
    with CaptureQueriesContext(connection) as captured:
        client.get(url).getvalue()
    return [query["sql"] for query in captured]


def grow(count):
    queue_many(count, to="jana@example.cz", order_id=7)
    for pk in Mail.objects.values_list("pk", flat=True)[:count]:
        log.error("rejected", mail_id=pk)


@pytest.mark.parametrize(("url", "most"), MOST_QUERIES.items())
def test_the_number_of_queries_is_fixed(viewer, worker, clock, url, most):
    def count_with(more):
        grow(more)
        clock.advance(seconds=10)
        word_index.refresh()
        return len(queries(viewer, url))

    controls.change_settings({"per_hour": 1000, "per_day": 10_000})
    assert count_with(2) == count_with(120) <= most


@pytest.mark.parametrize("query", ["", "?q=jana@example.cz", "?q=%237"])
def test_the_list_neither_counts_nor_scans_the_whole_table(viewer, query):
    grow(2)
    for sql in queries(viewer, MAILS + query):
        assert "COUNT(" not in sql or "LIMIT" in sql
        assert not re.search(r"LIKE '%", sql)


def test_the_export_reads_a_batch_at_a_time(viewer):
    queue_many(2 * BATCH_ROWS + 1)
    pieces = viewer.get(f"{MAILS}export/").streaming_content
    assert [piece.count(b"\n") for piece in pieces] == [1, BATCH_ROWS, BATCH_ROWS, 1]
