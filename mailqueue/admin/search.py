"""Finds mail by order number, recipient or words of the subject."""

import contextlib
import re

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest

from mailqueue import addresses
from mailqueue.admin import lists
from mailqueue.admin.forms import bare_address
from mailqueue.models import Mail, Recipient

ORDER_NUMBER = re.compile(r"#?\s*([0-9]{1,18})")


def indexed(mails: QuerySet[Mail], text: str) -> QuerySet[Mail] | None:
    """Those of an order or of an address, which may be unfinished. None for other text."""
    if found := ORDER_NUMBER.fullmatch(text):
        order = Q(order_id=int(found[1]))
        # A shop that numbers its orders in its own way has that number only in the subject.
        return mails.filter(order) if Mail.objects.filter(order).exists() else None
    address = bare_address(text)
    if "@" not in address[1:] or " " in address:
        return None
    with contextlib.suppress(ValueError):
        address = addresses.clean(address)
    if Recipient.objects.filter(address__iexact=address).exists():
        # In the order of the index, since the shop's own address is on a third of all mail.
        # Only MySQL's `=` ignores case, and only `=` lets it read the index in order.
        lookup = "exact" if connection.vendor == "mysql" else "iexact"
        to_address = mails.filter(**{f"recipients__address__{lookup}": address})
        return to_address.order_by("-recipients__id")
    similar = Recipient.objects.filter(address__istartswith=address)
    return mails.filter(pk__in=similar.values("mail"))


def search(request: HttpRequest, mails: QuerySet[Mail], text: str) -> QuerySet[Mail]:
    if (found := indexed(mails, text)) is not None:
        return found
    mails = lists.newest(request, mails)
    for word in text.removeprefix("#").split()[: lists.MAX_WORDS]:
        to = Recipient.objects.filter(lists.contains("address", word), mail=OuterRef("pk"))
        mails = mails.filter(lists.contains("subject", word) | Exists(to))
    return mails
