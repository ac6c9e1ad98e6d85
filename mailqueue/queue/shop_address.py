"""The signs that an address is the shop's own, and not a customer's."""

import re

from mailqueue.models import Mail
from mailqueue.models.search import Customer
from mailqueue.queue import bodies

SAMPLE_MAILS = 1000
SAMPLE_BODIES = 50
# Fewer could all have sent gifts to one person.
FEWEST_CUSTOMERS_OF_A_FOOTER = 5


def gets_new_orders(received: set[int]) -> bool:
    """Staff can send one on to anybody, so those do not count."""
    # Asked for by kind, since one bulk can be all of the newest mail.
    newest = Mail.objects.filter(kind="new_order").order_by("-pk").values_list("pk", flat=True)
    theirs = Mail.objects.filter(pk__in=received.intersection(newest[:SAMPLE_MAILS]))
    return theirs.exclude(timeline__code="copied_elsewhere").exists()


def sends_order_mail(spellings: set[str]) -> bool:
    newest = Mail.objects.order_by("-pk").values_list("sender", "kind", "order_id")
    return any(
        sender.lower() in spellings and (order_id or kind.startswith("customer_"))
        for sender, kind, order_id in newest[:SAMPLE_MAILS]
    )


def is_in_the_footer(mention: re.Pattern[str]) -> bool:
    """Whether the address is in the mail of most of the latest customers."""
    newest = Customer.objects.exclude(email="").order_by("-pk").values_list("mail", "email")
    emails = dict(newest[:SAMPLE_BODIES])
    texts = bodies.texts(Mail.objects.filter(pk__in=emails))
    count = len({emails[key] for key, text in texts if mention.search(text)})
    return count >= max(FEWEST_CUSTOMERS_OF_A_FOOTER, len(set(emails.values())) / 2)
