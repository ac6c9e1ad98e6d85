"""Order mails of about 13 KB, each different, shaped as each contestant takes them.

They compress to about a fifth, as WooCommerce's own do.
"""

import random
import secrets
from email.header import Header
from typing import Any

from tests.support.webhook import MailJson

SENDER = "obchod@example.cz"
SYLLABLES = [
    "ba",
    "ce",
    "ří",
    "no",
    "vá",
    "ko",
    "lu",
    "šť",
    "mi",
    "ja",
    "zd",
    "ně",
    "pr",
    "ty",
    "ho",
    "sk",
    "ův",
    "de",
    "ra",
    "žl",
]
# Shops inline their styles, so that most of a mail is markup like this.
PROPERTIES = {
    "color": ["#636363", "#7f54b3", "#3c3c3c", "#ffffff"],
    "background-color": ["#f7f7f7", "#fdfdfd", "#7f54b3"],
    "border": ["1px solid #e5e5e5", "0", "1px solid #dedede"],
    "padding": ["12px", "0 0 16px", "36px 48px", "8px 12px"],
    "text-align": ["left", "right", "center"],
    "vertical-align": ["middle", "top"],
    "font-family": ["'Helvetica Neue',Helvetica,Roboto,Arial,sans-serif"],
    "font-size": ["14px", "12px", "18px", "30px"],
    "line-height": ["150%", "130%"],
    "word-wrap": ["break-word"],
}
chance = random.Random()


def words(count: int) -> str:
    return " ".join(
        "".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))) for _ in range(count)
    )


def order(size: int = 13_000) -> dict[str, Any]:
    """The fields of one mail, as post_office takes them."""
    number = chance.randrange(10_000, 99_999)
    styles = [
        "; ".join(f"{name}: {chance.choice(values)}" for name, values in PROPERTIES.items())
        for _ in range(12)
    ]
    rows = [f'<h1>Objednávka č. {number}</h1><a href="https://example.cz/{secrets.token_hex()}">']
    weight = 0
    while weight < size - 700:
        price = chance.randrange(20, 9000)
        rows.append(f'<tr><td style="{chance.choice(styles)}">{words(12)} {price} Kč</td></tr>')
        weight += len(rows[-1].encode()) + 2
    return {
        "sender": SENDER,
        "recipients": [f"{secrets.token_hex(6)}@example.cz"],
        "subject": f"Vaše objednávka č. {number} je vyřízená",
        "html_message": "\r\n".join(["<html><body><table>", *rows, "</table></body></html>\r\n"]),
    }


def mime(fields: dict[str, Any]) -> bytes:
    subject = Header(fields["subject"], "utf-8").encode(linesep="\r\n")
    return (
        f"Date: Sat, 2 Jan 2027 10:00:00 +0000\r\nFrom: {SENDER}\r\n"
        f"To: {fields['recipients'][0]}\r\n"
        f"Subject: {subject}\r\nMessage-ID: <{secrets.token_hex(20)}@example.cz>\r\n"
        "MIME-Version: 1.0\r\nContent-Type: text/html; charset=UTF-8\r\n"
        f"Content-Transfer-Encoding: 8bit\r\n\r\n{fields['html_message']}"
    ).encode()


def ours(fields: dict[str, Any]) -> dict[str, Any]:
    number = chance.randrange(2_000_000, 9_000_000)
    announces = {"object": "order", "id": number, "state": "completed"}
    return MailJson(
        message=mime(fields), to=fields["recipients"][0], order_id=number, announces=announces
    )
