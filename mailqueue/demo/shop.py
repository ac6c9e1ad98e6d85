"""A pretend shop, which makes the same signed requests as the plugin."""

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
KINDS = {
    "customer_completed_order": "Completed order",
    "customer_processing_order": "Processing order",
    "customer_reset_password": "Reset password",
    "new_order": "New order",
    "plugin:newsletter": "Newsletter",
}
FIRST_NAMES = ["Jana", "Petr", "Eva", "Tom", "Lucie", "Adam", "Nina"]
SURNAMES = ["Novak", "Brown", "Kral", "Weber", "Rossi"]


def order_mail(order: int, status: str, domain: str = "example.org") -> dict[str, Any]:
    name = f"{FIRST_NAMES[order % len(FIRST_NAMES)]} {SURNAMES[order % len(SURNAMES)]}"
    recipient = f"{name.lower().replace(' ', '.')}{order}@{domain}"
    subject, text = f"Your order #{order} is {status}", f"Thank you for shopping with us, {name}."
    message = EmailMessage(SMTP)
    message["From"], message["To"], message["Subject"] = f"Demo Shop <{SENDER}>", recipient, subject
    message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain="example.com")
    message.set_content(text)
    message.add_alternative(f"<h1>{subject}</h1><p>{text}</p>", subtype="html")
    return {
        "id": str(uuid.uuid4()),
        "kind": f"customer_{status}_order",
        "sender": SENDER,
        "recipients": [recipient],
        "mime": base64.b64encode(message.as_bytes()).decode(),
        "order_id": order,
        "customer": {"name": name, "email": recipient},
        "announces": {"object": "order", "id": order, "state": status},
    }


class Shop:
    def __init__(self, service_address: str, secret: str) -> None:
        self.service_address, self.webhook = service_address, Webhook(secret)

    def sync(self) -> None:
        # The service calls a silent shop, so its address must be on this machine too.
        url = f"{self.service_address}/demo-shop"
        self.post("shop.sync", url=url, from_address=SENDER, kinds=KINDS)

    def post(self, event: str, **data: Any) -> None:
        body = json.dumps({"type": event, "data": data})
        key, now = str(uuid.uuid4()), datetime.now(UTC)
        headers = {
            "webhook-id": key,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self.webhook.sign(key, now, body),
        }
        with requests.Session() as session:
            # A proxy from the environment could not reach this machine's loopback.
            session.trust_env = False
            url = f"{self.service_address}/webhook/"
            session.post(url, data=body, headers=headers, timeout=60).raise_for_status()
