"""Erasing and exporting all that names a person."""

import json
from email.message import EmailMessage

import pytest
from django.apps import apps

from mailqueue import log
from mailqueue.models import Mail, Shop, State
from mailqueue.models.search import ErasureRequest, WordBlock
from mailqueue.queue import body_index, copies, dead_addresses, erasure_requests, privacy
from mailqueue.queue.export import export
from tests.admin.pages import confirm, words
from tests.support.commands import run
from tests.support.factories import MailFactory
from tests.support.webhook import message

HER, SHOP = "jana.nova@example.com", "owner@example.cz"
SHOP_URL = "https://shop.example.cz"
PAGE = "<html><head><style>p {}</style></head><p>Děkujeme</p><p>Jano &amp; spol.</p></html>"
CUSTOMER = {"name": "Jana Nová", "email": HER}


def to_shop(body, encoding="8bit", headers=(), **fields):
    mail = EmailMessage()
    mail["Subject"] = "New order"
    for name, value in headers:
        mail[name] = value
    mail.set_content(body, "html", cte=encoding)
    return MailFactory(to=SHOP, kind="new_order", message=mail.as_bytes(), **fields)


def all_that_is_stored():
    models = apps.get_app_config("mailqueue").get_models()
    return str([list(model.objects.values_list()) for model in models]).lower()


def test_all_mail_that_names_her_goes_and_the_count_is_true(admin_client, clock):
    to_shop("Only her street", customer=CUSTOMER, order_id=1)
    to_shop("Cancelled by Jana&nbsp;Nová", order_id=1)
    to_shop("ř" * 11 + f" {HER.upper()}", "quoted-printable")
    to_shop(f"<p>{HER}</p>", "base64")
    to_shop("jana.nova&#64;example.com")
    to_shop("A question", headers=[("Reply-To", f"Jana <{HER}>")])
    kept = [to_shop(f"ma{HER} {HER}.br Jana Nová", order_id=2), to_shop("Packed", order_id=1)]
    log.warning("transport", reply=f"550 <{HER}> unknown")
    dead_addresses.remember(HER, clock.now())
    body_index.refresh()

    question = admin_client.post("/admin/erase/", {"address": HER})
    assert "The queue has 6 mails" in words(question)
    MailFactory(to=HER)
    question = confirm(admin_client, question)
    assert "has changed since you were asked" in words(question)
    assert "Mails deleted: 7." in words(confirm(admin_client, question))
    assert list(Mail.objects.order_by("pk")) == kept
    assert "jana" not in all_that_is_stored()
    assert not WordBlock.objects.exclude(stale_at=None).exists()


def of_another(body, name="Petr Malý", email="petr@example.com", **fields):
    return to_shop(body, customer={"name": name, "email": email}, **fields)


@pytest.mark.parametrize("is_indexed", [False, True])
def test_another_customers_mail_goes_if_it_is_she_whom_it_names(
    admin_client, clock, monkeypatch, uncapped, drain, mail_server, is_indexed
):
    monkeypatch.setattr(WordBlock, "SIZE", 2)
    billing = f"<p>Jana Nová<br>Na Příkopě 12/3<br>110 00 Praha<br><a href='x'>{HER}</a></p>"
    to_shop(f"{billing}<p>Jana Nová, Shop Street 1</p>", customer=CUSTOMER, order_id=1)
    of_another(f"Ask <{HER.upper()}>.", encoding="base64")
    of_another("Ship to<br/>\nJana Nová<br/>\nNa Příkopě 12/3<br/>", order_id=2)
    of_another("Your gift to Jana Nová is on its way", order_id=2)
    of_another("Darek: JANA NOVA, na prikope 12/3, Praha")
    of_another(" ".join(f"item{'x' * n} {n}" for n in range(70)) + f" {HER}")
    kept = [
        of_another("Jana Nová<br>Na Příkopě 12/34"),
        of_another("A gift to Jana Nová"),
        of_another("Jana Nová, Shop Street 1"),
        of_another("Petr Malý, Na Příkopě 12/3"),
        of_another("Jana Nová<br>Na Příkopě 12/3", "Jana Nová", "her.mother@example.com"),
    ]
    if is_indexed:
        clock.advance(minutes=1)
        body_index.refresh()
        assert WordBlock.objects.filter(has_clues=True).count() >= 5

    exported = export(HER)["mails"]
    assert [mail["subject"] for mail in exported] == ["New order"] + [""] * 5
    question = admin_client.post("/admin/erase/", {"address": HER})
    assert "The queue has 6 mails" in words(question)
    assert "Mails deleted: 6." in words(confirm(admin_client, question))
    assert HER not in all_that_is_stored()
    assert list(Mail.objects.order_by("pk")) == kept
    drain(minutes=1)
    assert len(mail_server.received) == len(kept)


@pytest.mark.only_on("sqlite")
def test_the_name_of_a_customer_who_quotes_her_is_not_taken_for_hers(db):
    petr = {"name": "Petr Malý", "email": "pter@example.com"}
    quoting = MailFactory(to=petr["email"], customer=petr, order_id=1, message=message(body=HER))
    Mail.objects.update(state=State.FAILED)
    copies.send_elsewhere(Mail.objects.get(pk=quoting.pk), "petr@example.com")
    kept = to_shop("Packed for Petr Malý", order_id=1)
    privacy.erase(HER)
    assert list(Mail.objects.all()) == [kept]


@pytest.mark.only_on("sqlite")
def test_an_address_in_the_shops_footer_names_no_customers_mail(db):
    for number in range(5):
        of_another("Write to help@example.org", email=f"customer{number}@example.com")
    assert privacy.erase("help@example.org") == 0


@pytest.mark.only_on("sqlite")
def test_the_admin_waits_neither_for_the_index_nor_for_very_many_mails(admin_client, monkeypatch):
    MailFactory.create_batch(2, to=HER)
    with monkeypatch.context() as patch:
        patch.setattr(privacy, "SECONDS_IN_A_REQUEST", -1)
        assert "nothing was erased" in words(admin_client.post("/admin/erase/", {"address": HER}))
    monkeypatch.setattr(erasure_requests, "MOST_MAILS_AT_ONCE", 1)
    question = admin_client.post("/admin/erase/", {"address": HER})
    assert "within an hour" in words(confirm(admin_client, question))
    assert not Mail.objects.pending().exists()
    run("sweep")
    assert not Mail.objects.exists()


@pytest.mark.only_on("sqlite")
def test_an_unknown_address_is_said_to_be_so(admin_client):
    MailFactory()
    assert "Nothing was found" in words(admin_client.post("/admin/erase/", {"address": HER}))
    assert "Nothing was found" in run("erase", HER)


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("address", [SHOP, "shop@example.cz"])
def test_erasing_the_shops_own_address_loses_no_customers_mail(post, address):
    post("shop.sync", url=SHOP_URL)
    to_shop("New order", order_id=1)
    hers = MailFactory(
        recipients=[HER, address], order_id=1, message=message(body=f"Ask {address}")
    )
    privacy.erase(address)
    assert Mail.objects.pending().contains(hers)
    assert not Shop.load().erasures


@pytest.mark.only_on("sqlite")
def test_a_bulk_does_not_hide_which_address_is_the_shops(db, monkeypatch):
    monkeypatch.setattr("mailqueue.queue.shop_address.SAMPLE_MAILS", 1)
    to_shop("New order")
    MailFactory(message=message(body=f"Ask {SHOP}"))
    assert privacy.erase(SHOP) == 1


@pytest.mark.only_on("sqlite")
def test_her_mail_under_each_mistyped_address_goes_too(db):
    mistyped = CUSTOMER | {"email": "jnaa@example.com"}
    to_shop("Jana Nová, Dlouhá 5", customer=mistyped, order_id=1)
    key = MailFactory(to="jnaa@example.com", customer=mistyped, order_id=1).pk
    for address in ["jana@example.con", HER]:
        Mail.objects.filter(pk=key).update(state=State.FAILED)
        key = copies.send_elsewhere(Mail.objects.get(pk=key), address)
    assert privacy.erase(HER) == 4
    assert "jana" not in all_that_is_stored()


@pytest.mark.only_on("sqlite")
def test_a_copy_that_went_elsewhere_is_hers_too(drain):
    MailFactory(to=HER)
    drain()
    copies.send_elsewhere(Mail.objects.get(), "work@example.com")
    assert privacy.erase(HER) == 2


@pytest.mark.only_on("sqlite")
def test_she_can_be_erased_while_only_the_shop_holds_her_mail(admin_client, post):
    post("shop.sync", url=SHOP_URL, outbox_refused=1)
    question = admin_client.post("/admin/erase/", {"address": HER})
    assert "erased at its next sync" in words(question)
    confirm(admin_client, question)
    assert len(post("shop.sync", url=SHOP_URL, outbox_refused=1).json()["erasures"]) == 1


def test_a_large_queue_stops_her_mail_in_the_sync_and_erases_it_in_the_sweep(
    post, uncapped, drain, mail_server, monkeypatch
):
    monkeypatch.setattr(erasure_requests, "SECONDS_IN_A_SYNC", 0)
    MailFactory(to=HER), to_shop(HER)
    assert post("shop.sync", url=SHOP_URL, erase=[HER]).status_code == 200
    new_order = MailFactory(to=HER)
    drain(minutes=1)
    assert sorted(mail_server.recipients) == [HER, SHOP]
    run("sweep")
    assert list(Mail.objects.all()) == [new_order]
    assert not ErasureRequest.objects.exists()


@pytest.mark.only_on("sqlite")
def test_a_subject_names_her_after_the_body_is_dropped(drain):
    MailFactory(to=SHOP, kind="customer_new_account", subject=f"New user {HER}")
    drain()
    assert privacy.erase(HER) == 1


@pytest.mark.only_on("sqlite")
def test_the_export_has_her_mail_but_no_login_link_and_nobody_else(db):
    MailFactory(recipients=[HER, "petr@example.com"], message=message(body=PAGE))
    MailFactory(to=HER, kind="customer_reset_password", message=message(body="key=hush"))
    to_shop("Margin: 40%", customer=CUSTOMER)
    MailFactory()
    exported = json.loads(text := json.dumps(export(HER)))
    assert [mail["text"] for mail in exported["mails"]] == ["Děkujeme Jano & spol.", "", ""]
    assert exported["mails"][2]["customer_name"] == "Jana Nová"
    assert "petr" not in text
