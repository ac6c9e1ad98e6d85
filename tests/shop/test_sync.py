"""The service's side of shop.sync, and the Shop that it keeps."""

import uuid
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from mailqueue.models import Kind, LedgerEntry, Mail, Shop
from mailqueue.queue import actions, controls, finishing
from mailqueue.schema import Malformed
from mailqueue.shop import report
from tests.support.factories import MailFactory
from tests.support.problems import shop_warning_texts, shop_warnings
from tests.support.sending import direct_mail
from tests.support.webhook import event, signed

SHOP = "https://shop.example.cz"
STAGING = "https://staging.example.cz"


@pytest.fixture
def sync(post):
    def send(**data):
        response = post("shop.sync", **{"url": SHOP} | data)
        assert response.status_code == 200, response.content
        return response.json()

    return send


def direct(sent_at, recipients=1):
    return {"id": str(uuid.uuid4()), "sent_at": sent_at.isoformat(), "recipients": recipients}


def test_the_first_shop_to_sync_is_paired(sync, clock):
    answer = sync(table_prefix="eshop_", hpos=True, kinds={"New_Order": "Nová objednávka"})

    shop = Shop.load()
    assert answer["paired"]
    assert (shop.url, shop.table_prefix, shop.hpos) == (SHOP, "eshop_", True)
    assert shop.synced_at == clock.now()
    assert Kind.objects.get(key="new_order").title == "Nová objednávka"


def test_another_site_changes_nothing_and_learns_nothing(sync, clock):
    sync(table_prefix="wp_")
    mail = MailFactory(to="jana@example.cz")

    answer = sync(
        url=STAGING,
        table_prefix="staging_",
        kinds={"staging_order": ""},
        direct=[direct(clock.now())],
        erase=["jana@example.cz"],
        awaited=[mail.uuid],
    )

    assert answer.keys() == {"paired", "policy"}
    assert (answer["paired"], answer["policy"]["mode"]) == (False, "disabled")
    assert Shop.load().table_prefix == "wp_"
    assert Mail.objects.exists()
    assert not LedgerEntry.objects.exists()
    assert not Kind.objects.filter(key="staging_order").exists()


def test_a_known_copy_cannot_claim_a_new_service(sync):
    assert not sync(url=STAGING, copy=True)["paired"]
    assert sync()["paired"]


def test_a_stranger_is_a_warning_only_once_the_shop_is_silent(sync, clock):
    sync()
    sync(url=STAGING, copy=True)
    assert shop_warning_texts() == []

    clock.advance(minutes=11)
    sync(url=STAGING, copy=True)

    assert shop_warning_texts()[0].endswith(f"mailqueue pair {STAGING}")


def test_a_wrong_secret_is_a_warning_only_while_the_shop_is_silent(sync, clock, client):
    def call_with_wrong_secret():
        body = event("shop.sync", url=SHOP)
        headers = signed(body, "whsec_" + "A" * 32)
        client.post("/webhook/", body, content_type="application/json", headers=headers)
        return shop_warnings()

    assert call_with_wrong_secret() == ["signature"]
    sync()
    assert call_with_wrong_secret() == []
    clock.advance(minutes=6)
    assert call_with_wrong_secret() == ["signature"]


@pytest.mark.parametrize(
    "typed", ["new.example.cz", " https://NEW.example.cz/ ", "http://www.new.example.cz/wp-admin/"]
)
def test_pair_takes_the_address_as_people_type_it(typed, sync):
    sync(site_token="old")

    call_command("pair", typed)

    assert Shop.load().site_token == ""
    assert sync(url="https://new.example.cz", copy=True)["paired"]
    assert not sync()["paired"]


@pytest.mark.parametrize("typed", ["", "two words", "ftp://example.cz"])
def test_pair_refuses_what_is_no_address(typed, db):
    with pytest.raises(CommandError, match="not an address"):
        call_command("pair", typed)


def test_outcomes_cover_all_but_waiting_mail(sync, drain, mail_server, uncapped):
    mail_server.on_rcpt = lambda to: "550 5.1.1 No such user" if to == "x@example.cz" else None
    sent, failed, deleted = MailFactory(), MailFactory(to="x@example.cz"), MailFactory()
    actions.cancel(Mail.objects.filter(pk=deleted.pk), "staff")
    finishing.delete(Mail.objects.filter(pk=deleted.pk))
    drain()
    unknown = str(uuid.uuid4())

    answer = sync(awaited=[MailFactory().uuid, sent.uuid, failed.uuid, deleted.uuid, unknown])

    assert [(o["id"], o["state"], o["reason"], o["final"]) for o in answer["outcomes"]] == [
        (sent.uuid, "sent", "", True),
        (failed.uuid, "failed", "rejected", False),
        (deleted.uuid, "cancelled", "staff", True),
        (unknown, "unknown", "", True),
    ]
    assert "No such user" in answer["outcomes"][1]["reply"]


def test_a_sync_costs_the_same_queries_for_any_number_of_ids(sync, django_assert_max_num_queries):
    sync()
    with django_assert_max_num_queries(12):
        assert len(sync(awaited=[str(uuid.uuid4()) for _ in range(2500)])["outcomes"]) == 2500


def test_a_quiet_sync_takes_four_statements(sync, django_assert_num_queries):
    data = {"kinds": {"new_order": "New order"}, "wants_news": True, "heard_through": 0}
    sync(**data)
    with django_assert_num_queries(4):
        sync(**data)


def test_news_tells_once_of_an_orders_mail_that_nobody_asks_about(sync, drain, uncapped):
    def news(after):
        answer = sync(wants_news=True, heard_through=after)
        return [(o["order_id"], o["state"]) for o in answer["outcomes"]], answer["heard_through"]

    _, start = news(None)
    MailFactory(order_id=7), MailFactory(order_id=None)
    drain()

    told, through = news(start)
    assert told == [(7, "sent")]
    assert news(through) == news(None) == news(through + 1000) == ([], through)
    assert sync(heard_through=start)["outcomes"] == []


def test_direct_mail_is_counted_once_at_its_time_by_our_clock(sync, clock, monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", clock.now)
    shop_now = clock.now() + timedelta(minutes=3)
    mails = [
        direct(shop_now - timedelta(minutes=61), 5),
        direct(shop_now - timedelta(minutes=9), 2),
    ]

    for _ in range(2):
        sync(now=shop_now.isoformat(), direct=mails)

    assert (direct_mail("hour"), direct_mail("day")) == (2, 7)
    assert Shop.load().clock_skew_seconds == 180
    assert shop_warnings() == ["timestamp"]


def test_direct_mail_uses_up_the_hour_at_the_mail_server(sync, clock, drain, mail_server):
    controls.change_settings({"per_minute": 60, "per_hour": 6})
    sync(direct=[direct(clock.now() - timedelta(minutes=30), 3)])
    MailFactory.create_batch(5)

    drain(minutes=29)
    assert len(mail_server.received) == 2
    drain(minutes=2)
    assert len(mail_server.received) == 5


def test_an_erasure_that_names_no_address_blocks_no_other(sync):
    MailFactory(to="jana@example.cz")

    sync(erase=["not an address", "Jana@example.cz"])

    assert not Mail.objects.exists()


def test_an_empty_fact_is_one_not_given(sync):
    sync(**dict.fromkeys(report.Facts.__struct_fields__, "") | {"url": SHOP})

    assert Shop.load().outbox_waiting == 0


def test_a_newer_plugins_warning_is_passed_over(sync):
    sync(warnings=["from_the_future", "refused"], outbox_refused=3)

    [text] = shop_warning_texts()
    assert "(mails: 3)" in text


@pytest.mark.parametrize(
    "data",
    [
        {"url": None},
        {"url": "javascript:alert(1)"},
        {"admin_url": "javascript:alert(1)"},
        {"table_prefix": "wp_`; DROP TABLE x"},
        {"outbox_waiting": -1},
        {"now": "yesterday"},
        {"kinds": ["new_order"]},
        {"awaited": ["1"]},
        {"direct": [{"recipients": 1}]},
    ],
)
def test_a_malformed_field_is_named_and_nothing_is_stored(data, post):
    response = post("shop.sync", **{"url": SHOP} | data)

    assert response.status_code == 400
    assert response.json()["error"].startswith(next(iter(data)))
    assert Shop.load().url == ""


FIELDS = [*report.Facts.__struct_fields__, "now", "kinds", "direct", "awaited", "erase"]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=9),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["id", "sent_at", "recipients"]), inner)
    ),
    max_leaves=4,
)


@given(st.sampled_from(FIELDS), JSON)
def test_any_value_in_any_field_is_taken_or_named(db, field, value):
    try:
        told = report.read({"url": SHOP, field: value})
        told.direct_mail(told.clock_skew(datetime.now(UTC))), told.kind_titles()
    except Malformed as error:
        told = str(error)
    assert isinstance(told, report.Report) or told.startswith(field.removesuffix("s"))


@pytest.mark.parametrize(
    ("zone", "minutes"),
    [("Europe/Prague", 60), ("+05:30", 330), ("-03:00", -180), ("", 0), ("../x", 0), ("Europe", 0)],
)
def test_the_shops_time_zone(zone, minutes):
    moment = datetime(2027, 1, 2, tzinfo=Shop(time_zone=zone).tzinfo)

    assert moment.utcoffset() == timedelta(minutes=minutes)


def test_an_orders_link_follows_the_shops_storage():
    admin = f"{SHOP}/wp-admin/"

    assert Shop().order_url(7) == ""
    assert Shop(admin_url=admin).order_url(7) == f"{admin}post.php?post=7&action=edit"
    assert "page=wc-orders&id=7" in Shop(admin_url=admin, hpos=True).order_url(7)
