"""What intake reads from a message's headers."""

import uuid

import pytest

from mailqueue import mime
from mailqueue.intake import mails


def read(headers):
    message = f"{headers}\r\n\r\nText\r\n".encode()
    return mails.from_fields(message, id=uuid.uuid4(), sender="a@b.cz", recipients=["c@d.cz"])


@pytest.mark.parametrize(
    ("author", "domain"),
    [
        ('"eva@home.cz" <a@Shop.cz>', "shop.cz"),
        ("a@shop.cz (Eva @home)", "shop.cz"),
        ('"Shop :-(" <a@shop.cz> (Eva)', "shop.cz"),
        ("info@háčky.cz", "xn--hky-ela4t.cz"),
    ],
)
def test_the_from_domain_is_that_of_the_address(author, domain):
    assert read(f"From: {author}").from_domain == domain


@pytest.mark.parametrize(
    ("header", "subject"),
    [
        ("Objednávka č. 7", "Objednávka č. 7"),
        ("[Shop] =?UTF-8?Q?Objedn=C3=A1vka?= 7", "[Shop] Objednávka 7"),
        ("=?UTF-8?Q?Objedn=C3?=\r\n =?utf-8?Q?=A1vka?=", "Objednávka"),
        ("=?iso-8859-2?Q?=E8?= C:\\u0041", "č C:\\u0041"),
        ("=?nonsense?Q?a?=", "=?nonsense?Q?a?="),
    ],
)
def test_the_subject_is_read_as_text(header, subject):
    assert read(f"Subject: {header}").subject == subject


def test_a_message_id_may_be_folded_or_empty():
    assert read("Message-ID:\r\n <a@b.cz>").message_id == "a@b.cz"
    assert read("Message-ID:\r\nFrom: a@b.cz").message_id == ""
    assert b"\r\nFrom: a@b.cz" in mime.with_new_message_id(b"Message-ID:\r\nFrom: a@b.cz", "new")
