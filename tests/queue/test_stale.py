"""Mail that is no longer true, or is said again by a newer mail, is not sent. All other mail is."""

import time
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from mailqueue import database
from mailqueue.models import Mail, Settings
from mailqueue.queue import actions, controls, stale
from mailqueue.shop import live, truth
from tests.support.factories import MailFactory
from tests.support.mail_server import HANG_UP
from tests.support.shop_tables import ShopTables

pytestmark = pytest.mark.usefixtures("uncapped")
mariadb_only = pytest.mark.only_on("mariadb")

JANA, PETR = "jana@example.cz", "petr@example.cz"
REOPENED = ["wc-pending", "wc-processing", "wc-on-hold"]
CALLED_OFF = ["wc-cancelled", "wc-failed", "trash"]
OTHERS = ["wc-completed", "wc-cancelled", "wc-refunded", "wc-failed", "wc-shipped", "trash", None]


@pytest.fixture
def tables(transactional_db, mariadb, monkeypatch):
    monkeypatch.setattr(live, "resting_until", 0)
    with ShopTables(mariadb) as tables:
        yield tables


@pytest.fixture
def arrived(drain, mail_server):
    """Drains the queue, and returns the subjects of all that the mail server has received."""

    def run(**length):
        drain(**length)
        return [mail.subject for mail in mail_server.received]

    return run


def announcing(subject, state="completed", order=1, **fields):
    announces = {"object": "order", "id": order, "state": state}
    usual = {"announces": announces, "order_id": order, "to": JANA}
    return MailFactory(subject=subject, **usual | fields)


def reasons():
    return list(Mail.objects.order_by("pk").values_list("reason", flat=True))


@mariadb_only
@pytest.mark.parametrize("hpos", [True, False])
@pytest.mark.parametrize(
    ("state", "reversals"),
    [("completed", REOPENED + CALLED_OFF), ("cancelled", [*REOPENED, "wc-completed"])],
)
def test_only_a_clear_reversal_supersedes(tables, arrived, hpos, state, reversals):
    if hpos:
        tables.use_hpos()
    for order, status in enumerate(REOPENED + OTHERS, start=1):
        announcing(str(status), state, order)
        # What the storage that is not in use says is of no account.
        tables.set_order(order, "wc-processing", hpos=not hpos)
        if status:
            tables.set_order(order, status, hpos=hpos)

    assert arrived() == [str(status) for status in OTHERS if status not in reversals]
    superseded = Mail.objects.filter(state="cancelled", timeline__code="superseded")
    assert sorted(mail.subject for mail in superseded) == sorted(reversals)


@mariadb_only
def test_mail_that_announces_no_ending_of_an_order_is_never_superseded(tables, arrived):
    tables.set_order(1, "wc-pending")
    announcing("note", announces=None, kind="customer_note")
    announcing("confirmation", "processing")
    announcing("restock", announces={"object": "product", "id": 1, "state": "completed"})
    assert arrived() == ["note", "confirmation", "restock"]


@mariadb_only
def test_a_post_that_is_no_order_supersedes_nothing(tables, arrived):
    tables.add_post(1, "post", "pending")
    announcing("completed")
    assert arrived() == ["completed"]


@mariadb_only
def test_the_status_at_sending_decides(tables, arrived):
    controls.pause()
    tables.set_order(1, "wc-processing")
    announcing("completed")
    assert arrived() == []
    tables.set_order(1, "wc-completed")
    controls.resume()
    assert arrived() == ["completed"]


@mariadb_only
def test_retry_and_the_switch_override_superseding(tables, arrived):
    tables.set_order(1, "wc-processing")
    announcing("retried")
    assert arrived() == []
    actions.retry(Mail.objects.all(), "staff")
    assert arrived() == ["retried"]

    controls.change_settings({"supersede": False})
    announcing("unchecked")
    assert arrived() == ["retried", "unchecked"]


@mariadb_only
def test_a_failed_read_means_send(tables, arrived):
    tables.sql("DROP TABLE wp_posts")
    announcing("completed")
    assert arrived() == ["completed"]


@mariadb_only
@pytest.mark.parametrize("table", ["wp_options", "wp_posts"])
def test_a_locked_table_does_not_stall_the_queue(tables, arrived, table):
    for order in range(1, 21):
        tables.set_order(order, "wc-processing")
        announcing("completed", order=order)
    tables.sql(f"LOCK TABLES {table} WRITE")
    started = time.monotonic()
    assert len(arrived()) == 20
    assert time.monotonic() - started < live.REST_SECONDS


@mariadb_only
def test_a_connection_lost_in_the_read_claims_nothing_without_the_gate(tables, arrived):
    tables.set_order(1, "wc-processing")
    announcing("completed")
    killed = []

    def lose_connection(execute, sql, *rest):
        if "wp_posts" in str(sql) and not killed:
            killed.append(tables.sql(f"KILL {connection.connection.thread_id()}"))
        return execute(sql, *rest)

    with connection.execute_wrapper(lose_connection):
        assert arrived() == []
    assert killed
    assert reasons() == ["superseded"]


@mariadb_only
@pytest.mark.parametrize("how", ["in doubt", "in part"])
def test_a_mail_that_someone_may_have_already_is_finished(tables, drain, mail_server, how):
    tables.set_order(1, "wc-completed")
    announcing("completed", recipients=[JANA, PETR])
    if how == "in doubt":
        mail_server.on_data = lambda mail: HANG_UP
    else:
        mail_server.on_rcpt = lambda to: "450 4.2.0 Greylisted" if to == PETR else None
    drain()
    mail_server.on_data = mail_server.on_rcpt = lambda value: None
    tables.set_order(1, "wc-processing")
    drain(hours=1)

    assert len(mail_server.received) == 2
    assert PETR in mail_server.received[1].recipients
    assert Mail.objects.get().state == "sent"


@pytest.mark.parametrize("order_id", [1, None])
def test_twins_coalesce_into_the_newest(arrived, order_id):
    for subject in ["first", "second", "third"]:
        announcing(subject, order_id=order_id)
    assert arrived() == ["third"]
    assert reasons() == ["coalesced", "coalesced", ""]


def test_the_order_and_case_of_recipients_make_no_difference(arrived):
    announcing("first", recipients=[JANA, PETR])
    announcing("second", recipients=[PETR.title(), JANA])
    assert arrived() == ["second"]


@pytest.mark.parametrize(
    "difference",
    [
        {"to": PETR},
        {"recipients": [JANA, PETR]},
        {"kind": "new_order"},
        {"state": "cancelled"},
        {"order": 2},
        {"announces": None},
    ],
)
def test_mails_that_differ_are_no_twins(arrived, difference):
    announcing("first")
    announcing("second", **difference)
    assert arrived() == ["first", "second"]


def test_distinct_mails_are_no_twins(arrived):
    voucher = {"object": "order", "id": 1, "state": "completed", "distinct": True}
    announcing("first", announces=voucher)
    announcing("second", announces=voucher)
    assert arrived() == ["first", "second"]


def test_mails_that_announce_nothing_are_no_twins(arrived):
    announcing("first", announces=None)
    announcing("second", announces=None)
    assert arrived() == ["first", "second"]


def test_the_newest_is_the_last_made_and_not_the_last_to_arrive(arrived, clock):
    announcing("newer")
    announcing("older", created_at=(clock.now() - timedelta(minutes=1)).isoformat())
    assert arrived() == ["newer"]


def test_a_mail_that_was_put_off_yields_to_a_twin_that_went_meanwhile(arrived, mail_server):
    announcing("first")
    mail_server.on_rcpt = lambda to: "450 4.2.0 Greylisted"
    assert arrived() == []
    mail_server.on_rcpt = lambda to: None
    announcing("second")
    assert arrived(hours=1) == ["second"]
    assert reasons() == ["coalesced", ""]


def test_a_twin_that_went_before_the_mail_came_does_not_count(arrived, clock):
    earlier = clock.now() - timedelta(minutes=1)
    announcing("newer")
    arrived()
    clock.advance(minutes=1)
    announcing("older", created_at=earlier.isoformat())
    assert arrived() == ["newer", "older"]


def test_a_cancelled_twin_does_not_count(arrived):
    announcing("first")
    actions.cancel(Mail.objects.filter(pk=announcing("second").pk), "staff")
    assert arrived() == ["first"]


def test_a_twin_that_is_refused_first_does_not_count(arrived, mail_server):
    announcing("first")
    actions.move_up(Mail.objects.filter(pk=announcing("second").pk), "staff")
    mail_server.on_data = lambda mail: "552 5.3.4 Too big" if mail.subject == "second" else None
    assert arrived(hours=1) == ["first"]


def test_when_the_twin_fails_later_staff_see_it_and_can_retry_the_older(arrived, mail_server):
    first, second = announcing("first"), announcing("second")
    mail_server.on_data = lambda mail: "552 5.3.4 Too big" if mail.subject == "second" else None
    assert arrived(hours=27) == []
    assert Mail.objects.get(state="failed") == second

    actions.retry(Mail.objects.filter(pk=first.pk), "staff")
    assert arrived() == ["first"]


def test_retry_and_the_switch_override_coalescing(arrived):
    first = Mail.objects.filter(pk=announcing("first").pk)
    announcing("second")
    actions.cancel(first, "staff")
    actions.retry(first, "staff")
    assert arrived() == ["first", "second"]

    controls.change_settings({"coalesce": False})
    announcing("third")
    announcing("fourth")
    assert arrived()[2:] == ["third", "fourth"]


@pytest.mark.parametrize("order_id", [1, None])
def test_a_twin_is_looked_for_by_order_or_address_and_not_in_the_backlog(order_id):
    for order in range(2, 200):
        announcing("other", order=order, to=f"{order}@example.cz", order_id=order_id and order)
    mail = announcing("first", order_id=order_id)
    settings = Settings.load()
    with CaptureQueriesContext(connection) as queries:
        assert stale.reasons([mail], settings, truth.statuses) == {}
    assert len(queries) <= 4
    [search] = [query["sql"] for query in queries if mail.announces in query["sql"]]
    plan = str(database.run(f"{connection.ops.explain_query_prefix()} {search}"))
    assert ("mail_order_id" if order_id else "recipient_address") in plan
