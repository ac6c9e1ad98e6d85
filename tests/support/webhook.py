"""What a client of the webhook sends."""

import base64
import json
import uuid
import zlib
from datetime import UTC, datetime

import factory
from standardwebhooks import Webhook


def message(subject="Your order", to="jana@example.cz", body="Dobrý den,\r\nděkujeme.\r\n"):
    return (
        f"From: shop@example.cz\r\nTo: {to}\r\nSubject: {subject}\r\n"
        f"Message-ID: <{uuid.uuid4().hex}@example.cz>\r\nMIME-Version: 1.0\r\n"
        f"Content-Type: text/plain; charset=UTF-8\r\nContent-Transfer-Encoding: 8bit\r\n\r\n{body}"
    ).encode()


class MailJson(factory.DictFactory):
    """One mail of `mail.enqueue`. Give `subject`, `to` or the whole `message` to shape it."""

    id = factory.LazyFunction(lambda: str(uuid.uuid4()))
    kind = "customer_completed_order"
    sender = "shop@example.cz"
    recipients = factory.LazyAttribute(lambda mail: [mail.to])
    compression = "zlib"
    mime = factory.LazyAttribute(
        lambda mail: base64.b64encode(
            zlib.compress(mail.message) if mail.compression else mail.message
        ).decode()
    )

    class Params:
        to = factory.Sequence(lambda n: f"customer{n}@example.cz")
        subject = factory.Sequence(lambda n: f"Order {n}")
        message = factory.LazyAttribute(lambda mail: message(mail.subject, mail.to))


def event(type, **data):
    return json.dumps({"type": type, "data": data}).encode()


def signed(body, secret, at=None):
    """The headers for this body."""
    at, key = at or datetime.now(UTC), f"msg_{uuid.uuid4().hex}"
    return {
        "webhook-id": key,
        "webhook-timestamp": str(int(at.timestamp())),
        "webhook-signature": Webhook(secret).sign(key, at, body),
    }
