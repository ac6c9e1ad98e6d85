"""Where erasing ends: other people keep their mail, and nothing of hers is left or comes back."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection, connections, transaction

from mailqueue.models import Mail, State
from mailqueue.models.search import WordBlock
from mailqueue.queue import (
    body_index,
    copies,
    dead_addresses,
    erasure_requests,
    privacy,
    word_index,
)
from mailqueue.queue.export import export
from tests.admin.pages import confirm, words
from tests.admin.test_mail_erasure import CUSTOMER, HER, SHOP, SHOP_URL, all_that_is_stored
from tests.support.commands import run
from tests.support.factories import MailFactory
from tests.support.sending import answer, claim_one
from tests.support.webhook import message

OTHERS = ["petr@example.com", "eva@example.com"]


def newsletter(*recipients):
    return MailFactory(recipients=list(recipients), kind="newsletter", message=message(to=SHOP))


@pytest.mark.parametrize("way", ["admin", "command", "WordPress", "WordPress, put off"])
def test_waiting_mail_with_a_blind_copy_to_her_still_goes_to_the_others(
    admin_client, post, uncapped, drain, mail_server, monkeypatch, way
):
    newsletter(HER, *OTHERS)
    if way == "admin":
        question = admin_client.post("/admin/erase/", {"address": HER})
        assert "The queue has 0 mails" in words(question)
        assert "taken off 1 waiting mail" in words(question)
        confirm(admin_client, question)
    elif way == "command":
        assert run("erase", HER) == "Mails erased: 0. Taken off waiting mails to others: 1.\n"
    else:
        monkeypatch.setattr(erasure_requests, "SECONDS_IN_A_SYNC", 3 if way == "WordPress" else 0)
        post("shop.sync", url=SHOP_URL, erase=[HER])
    drain(minutes=1)
    assert mail_server.recipients == OTHERS
    run("sweep")
    assert Mail.objects.get().state == State.SENT
    assert HER not in all_that_is_stored()


@pytest.mark.parametrize(
    ("headers", "cc", "is_signed"),
    [
        (f"Bcc: {HER}", None, True),
        (f"Cc: =?UTF-8?B?w5rEjWV0bsOt?= <{HER}>", None, False),
        (f'Cc: "Nova, Jana" <{HER}>,\r\n "Eva, Mgr." <e@x.cz>', '"Eva, Mgr." <e@x.cz>', False),
    ],
)
def test_a_customers_waiting_mail_goes_without_her_in_its_headers(
    drain, mail_server, headers, cc, is_signed
):
    body = f"DKIM-Signature: v=1\r\n{headers}\r\n".encode() + message(to=OTHERS[0])
    mail = MailFactory(recipients=[OTHERS[0], HER], message=body)
    assert privacy.erase(HER) == 0
    assert b"jana" not in Mail.objects.get(pk=mail.pk).message().lower()
    drain()
    assert mail_server.recipients == [OTHERS[0]]
    arrived = mail_server.received[0].message
    assert (arrived["Cc"], "DKIM-Signature" in arrived) == (cc, is_signed)


def test_a_blind_copy_that_is_being_sent_reaches_the_others_once(drain, clock, mail_server):
    newsletter(HER, *OTHERS)
    claim = claim_one()
    privacy.erase(HER)
    answer(claim, 250)
    drain(hours=1)
    assert not mail_server.received
    assert Mail.objects.get().state == State.SENT
    assert HER not in all_that_is_stored()


def test_a_blind_copy_that_was_refused_leaves_no_reply_about_her(has_sent, drain, mail_server):
    replies = {HER: f"550 5.1.1 <{HER}>: User unknown", OTHERS[0]: "451 4.2.0 Greylisted"}
    mail_server.on_rcpt = replies.get
    mail = newsletter(HER, *OTHERS)
    drain()
    assert HER in str(list(mail.timeline.values_list()))
    assert len(export(HER)["mails"]) == 1
    privacy.erase(HER)
    assert HER not in all_that_is_stored()
    replies.clear()
    drain(hours=1)
    assert sorted(mail_server.recipients) == sorted(OTHERS)
    assert Mail.objects.get(pk=mail.pk).state == State.SENT


@pytest.mark.only_on("sqlite")
def test_an_order_sent_on_to_her_does_not_make_her_the_shop(drain):
    order = MailFactory(to=SHOP, kind="new_order", customer=CUSTOMER, order_id=1)
    drain()
    copies.send_elsewhere(Mail.objects.get(pk=order.pk), HER)
    MailFactory(to=SHOP, message=message(to=SHOP, body=f"A question from {HER}"))
    assert privacy.erase(HER) == 3


@pytest.mark.only_on("sqlite")
def test_staff_are_told_that_the_shops_own_address_stays(admin_client):
    MailFactory(to=SHOP, kind="new_order")
    assert "shop's own address" in words(admin_client.post("/admin/erase/", {"address": SHOP}))
    assert "shop's own address" in run("erase", SHOP)


@pytest.mark.only_on("sqlite")
def test_the_address_that_she_mistyped_leaves_the_dead_addresses(db, clock):
    typo = "jana.nova@exmaple.com"
    MailFactory(to=typo)
    Mail.objects.update(state=State.FAILED)
    dead_addresses.remember(typo, clock.now())
    copies.send_elsewhere(Mail.objects.get(), HER)
    privacy.erase(HER)
    assert "jana" not in all_that_is_stored()


@pytest.mark.only_on("sqlite")
def test_a_copy_made_while_her_erasure_is_put_off_goes_too(post, drain, monkeypatch):
    monkeypatch.setattr(erasure_requests, "SECONDS_IN_A_SYNC", 0)
    MailFactory(to=HER)
    drain()
    post("shop.sync", url=SHOP_URL, erase=[HER])
    assert copies.queue_copies(Mail.objects.all()) == 1
    run("sweep")
    assert HER not in all_that_is_stored()


@pytest.mark.only_on("sqlite")
def test_an_address_that_ends_like_hers_is_another(db):
    kept = MailFactory(to="o'neil@example.com")
    MailFactory(to=SHOP, message=message(to=SHOP, body="Ask 'neil@example.com'."))
    privacy.erase("neil@example.com")
    assert list(Mail.objects.all()) == [kept]


@pytest.mark.only_on("mariadb")
@pytest.mark.django_db(transaction=True)
def test_the_index_does_not_write_back_a_mail_that_is_being_erased():
    key = MailFactory(to=HER).pk
    MailFactory()
    word_index.refresh()
    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            privacy.erase(HER)
            building = pool.submit(body_index.build, key - key % WordBlock.SIZE)
            while not (building.done() or is_waiting_for_a_lock()):
                wait([building], timeout=0.2)
        building.result()
        pool.submit(connections.close_all)
    assert HER not in all_that_is_stored()


def is_waiting_for_a_lock():
    with connection.cursor() as cursor:
        return cursor.execute("SELECT 1 FROM information_schema.innodb_lock_waits")
