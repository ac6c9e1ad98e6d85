"""Finding mail by what staff know of it."""

import pytest

from mailqueue.admin import search
from mailqueue.models import Mail
from mailqueue.models.search import WordBlock
from mailqueue.queue import word_index
from tests.admin.pages import MAILS, listed, queue_many, words
from tests.support.factories import MailFactory


def found(client, text):
    return listed(client.get(MAILS, {"q": text}))


def test_a_mail_is_found_by_name_address_order_or_id(viewer, uncapped, drain, clock, mail_server):
    MailFactory(order_id=10420, customer={"name": "Martina Nová"}, subject="Faktura")
    customer = {"name": "Martina Přikrylová", "email": "martinka77@example.cz"}
    mail = MailFactory(
        to="obchod@háčky.cz", order_id=1042, subject="Nová objednávka", customer=customer
    )
    assert found(viewer, "0002") == []
    clock.advance(minutes=1)
    drain(minutes=1)
    names = [
        "Přikrylová",
        "PŘIKRYLOVÁ",
        "prikrylova",
        "Pr\u030cikrylova\u0301",
        "Přikrylová, Martina",
    ]
    parts = ["tinka77@example.cz", "tinka77", "ka77@ex", "háčky", "objednavka", "OBJEDNÁVKA"]
    orders = ["order 1042", "č. 1042", "č.1042", "Objednávka č. 1042", "Order #1042"]
    ids = [mail.message_id, f"Message-ID: <{mail.message_id}>", mail.uuid, "queued as 0002"]
    for text in names + parts + orders + ids:
        assert found(viewer, text) == [mail], text
    assert found(viewer, "Přikrylová faktura") == []


@pytest.mark.only_on("sqlite")
def test_a_name_is_found_as_people_type_it(viewer):
    customer = {"name": "Šárka O\u2019Brien"}
    mail = MailFactory(to="tinka@example.cz", order_id=1042, subject="Faktura", customer=customer)
    MailFactory(order_id=1043, subject="Faktura", customer=customer | {"name": "Šárka Nová"})
    names = ["O'Brien", "obrien", "Š. O'Brien", "paní Ing. O'Brien", "„Šárka O'Brien“"]
    for text in [*names, "Šárka 1042", "tinka@example.cz."]:
        assert found(viewer, text) == [mail], text
    assert found(viewer, "'") == []


def test_several_numbers_find_each_order(viewer):
    first, _, third = (MailFactory(order_id=number, subject="") for number in [1042, 1043, 1044])
    own_number = MailFactory(order_id=5, subject="Order 2027001")
    for text in ["1042 1044 2027001", "#1042, #1044; 2027001", "orders 1042, 1044 and 2027001"]:
        assert found(viewer, text) == [own_number, third, first]


@pytest.mark.only_on("sqlite")
def test_an_orders_id_does_not_hide_that_number_in_a_subject(viewer):
    order = MailFactory(order_id=1042, subject="Thank you")
    invoice = MailFactory(order_id=5, subject="Invoice FV1042/27")
    longer = MailFactory(order_id=10420, subject="Order 10420")
    assert found(viewer, "1042") == found(viewer, "č. 1042") == [invoice, order]
    assert found(viewer, "042") == [longer, invoice, order]


def test_several_addresses_find_the_mail_of_each(viewer):
    jana, _, petr = (MailFactory(to=f"{name}@example.cz") for name in ["jana", "bojana", "petr"])
    about_eva = MailFactory(to="shop@example.cz", customer={"email": "eva@example.com"})
    for text in [
        "jana@example.cz PETR@example.cz eva@example.com nobody@example.cz",
        "jana@example.cz,petr@example.cz;eva@",
        '"Nová, Jana" <jana@example.cz>, Petr <petr@example.cz> and eva@example.com.',
    ]:
        assert found(viewer, text) == [about_eva, petr, jana], text


def test_every_block_is_searched(viewer, monkeypatch):
    monkeypatch.setattr(WordBlock, "SIZE", 4)
    monkeypatch.setattr(word_index, "FIRST_QUERY_BLOCKS", 1)
    monkeypatch.setattr(word_index, "LATER_QUERY_BLOCKS", 2)
    monkeypatch.setattr(search, "KEYS_A_LIST", 8)
    queue_many(21, subject="Заказ")
    assert found(viewer, "ЗАКАЗ") == list(Mail.objects.order_by("-pk"))


@pytest.mark.only_on("sqlite")
def test_a_search_says_when_the_index_is_behind(viewer, monkeypatch):
    MailFactory(subject="Voucher")
    monkeypatch.setattr(search, "CATCH_UP_SECONDS", -1)
    assert "still being indexed" in words(viewer.get(MAILS, {"q": "voucher"}))
