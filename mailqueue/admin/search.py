"""Finds mail by order number, recipient or words of the subject."""

import contextlib
import re

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from mailqueue import addresses
from mailqueue.admin import lists
from mailqueue.admin.forms import bare_address
from mailqueue.models import Mail, Recipient

ORDER_NUMBER = re.compile(r"#?\s*([0-9]{1,18})")


def indexed(text: str) -> QuerySet[Mail] | None:
    """The mails of an order or of an address, which may be unfinished. None for other text."""
    if found := ORDER_NUMBER.fullmatch(text):
        mails = Mail.objects.filter(order_id=int(found[1]))
        # A shop that numbers its orders in its own way has that number only in the subject.
        return mails if mails.exists() else None
    address = bare_address(text)
    if "@" not in address[1:] or " " in address:
        return None
    with contextlib.suppress(ValueError):
        address = addresses.clean(address)
    return Mail.objects.filter(
        pk__in=Recipient.objects.filter(address__istartswith=address).values("mail")
    )


def search(request: HttpRequest, mails: QuerySet[Mail], text: str) -> QuerySet[Mail]:
    if (found := indexed(text)) is not None:
        return mails & found
    mails = lists.newest(request, mails)
    for word in text.removeprefix("#").split()[: lists.MAX_WORDS]:
        to = Recipient.objects.filter(lists.contains("address", word), mail=OuterRef("pk"))
        mails = mails.filter(lists.contains("subject", word) | Exists(to))
    return mails
