"""The kinds of mail: their defaults, staff's choices, and what the shop is told of them."""

import io

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from mailqueue import clock
from mailqueue.intake import kinds
from mailqueue.models import Account, Kind, Mail, Priority, Settings
from mailqueue.shop import policy
from tests.admin.pages import fields, words
from tests.support.webhook import MailJson

on_sqlite = pytest.mark.only_on("sqlite")
PAGE = reverse("admin:mailqueue_kind_changelist")


def configure(*arguments):
    output = io.StringIO()
    call_command("configure", *arguments, stdout=output)
    return [line for line in output.getvalue().splitlines() if line.startswith("kind ")]


@on_sqlite
@pytest.mark.parametrize(
    ("key", "handling", "priority", "is_hidden"),
    [
        ("customer_on_hold_order", "queue", Priority.HIGH, False),
        ("cwg_bis_instock", "queue", Priority.LOW, False),
        ("customer_reset_password", "direct", Priority.HIGH, True),
        ("stock_alert", "direct", Priority.NORMAL, False),
        ("unnamed", "bursts", Priority.NORMAL, False),
        ("wordpress:password_reset", "direct", Priority.HIGH, True),
        ("wordpress:comments", "bursts", Priority.NORMAL, True),
        ("plugin:order-export", "bursts", Priority.HIGH, True),
        ("theme:login-pages", "bursts", Priority.HIGH, True),
    ],
)
def test_a_new_kinds_defaults(key, handling, priority, is_hidden, post):
    post("mail.enqueue", mails=[MailJson(kind=key)])

    assert Kind.objects.values_list("handling", "priority").get() == (handling, priority)
    assert Mail.objects.get().has_login_link == is_hidden


@on_sqlite
def test_a_burst_is_never_high_priority(post, drain, mail_server, uncapped):
    burst = MailJson.build_batch(3, kind="customer_processing_order", burst=True)
    low = MailJson(kind="cwg_bis_instock", burst=True, subject="Low")
    buyer = MailJson(kind="customer_processing_order", subject="Buyer")
    post("mail.enqueue", mails=[low, *burst, buyer])
    drain()

    assert mail_server.subjects[::4] == ["Buyer", "Low"]


def test_keys_that_differ_by_an_accent_are_both_taken(post):
    for keys in (["účtenka"], ["uctenka", "účtenka"], ["učtenka"]):
        answer = post("mail.enqueue", mails=[MailJson(kind=key) for key in keys]).json()
        assert {result["result"] for result in answer["results"]} == {"queued"}
    titles = {"uctenka": "A", "účtenka": "B"}
    assert post("shop.sync", url="https://shop.example.cz", kinds=titles).status_code == 200


@on_sqlite
def test_configure_makes_each_choice_and_the_policy_follows(db):
    Settings.objects.update(caps_saved_at=clock.now(), server_accepted_at=clock.now())
    Account.objects.create(name="news", use="routed")
    configure("--kind=a", "--handled", "--account=News")
    configure("--kind=b", "--no-handled")

    assert configure("--kind=new_order", "--handling=bursts") == [
        "kind a: handled, normal, account news",
        "kind b: not handled, normal",
        "kind new_order: bursts handled, normal",
    ]
    assert (policy.current()["kinds"], policy.current()["direct_kinds"]) == (["a"], ["b"])
    assert configure("--kind=a", "--account=main")[0] == "kind a: handled, normal"
    with pytest.raises(CommandError, match="There are: main, news"):
        configure("--kind=c", "--account=none", "--per-minute=9")
    assert Account.objects.get(name="main").per_minute == 5


@on_sqlite
def test_the_page_groups_kinds_and_offers_accounts_only_if_there_are_several(admin_client):
    kinds.register({"plugin:a": "Aa", "new_order": "Zz", "wordpress:comments": "Mm", "x": "Yy"})
    text = words(admin_client.get(PAGE))
    places = [text.index(part) for part in ("WooCommerce Yy", "Zz", "WordPress Mm", "Plugins Aa")]
    assert places == sorted(places)
    assert "form-0-account" not in fields(admin_client.get(PAGE), "changelist-form")

    news = Account.objects.create(name="news", use="routed")
    form = fields(admin_client.get(PAGE), "changelist-form")
    admin_client.post(
        PAGE, form | {"form-3-account": news.pk, "form-3-handling": "queue", "_save": ""}
    )

    assert Kind.objects.values_list("key", "handling").get(account=news) == ("plugin:a", "queue")
