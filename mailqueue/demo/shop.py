"""A pretend shop that has just marked a hundred orders Completed."""

import base64
import json
import uuid
from datetime import UTC, datetime
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from typing import Any

import requests
from standardwebhooks import Webhook

SENDER = "shop@example.com"
FIRST_ORDER = 1001


def order_mail(order: int) -> dict[str, Any]:
    recipient = f"customer{order}@example.com"
    text = f"Order #{order} is packed and on its way. Thank you for shopping with us."
    message = EmailMessage(SMTP)
    message["From"], message["To"] = f"Demo Shop <{SENDER}>", recipient
    message["Subject"] = f"Your order #{order} is complete"
    message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain="example.com")
    message.set_content(text)
    message.add_alternative(f"<h1>Your order is complete</h1><p>{text}</p>", subtype="html")
    return {
        "id": str(uuid.uuid4()),
        "kind": "customer_completed_order",
        "sender": SENDER,
        "recipients": [recipient],
        "mime": base64.b64encode(message.as_bytes()).decode(),
        "order_id": order,
    }


def post_burst(url: str, secret: str, count: int) -> None:
    mails = [order_mail(FIRST_ORDER + n) for n in range(count)]
    body = json.dumps({"type": "mail.enqueue", "data": {"mails": mails}})
    key, now = str(uuid.uuid4()), datetime.now(UTC)
    headers = {
        "webhook-id": key,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(key, now, body),
    }
    with requests.Session() as session:
        # A proxy from the environment could not reach this machine's loopback.
        session.trust_env = False
        session.post(url, data=body, headers=headers, timeout=60).raise_for_status()
