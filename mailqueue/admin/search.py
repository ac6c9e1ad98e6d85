"""Finds mail by order number, id, recipient, customer or subject."""

import operator
from collections.abc import Iterable
from functools import reduce
from itertools import islice

from django.contrib import messages
from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from django.http import HttpRequest
from django.utils.translation import gettext as _

from mailqueue.admin import lists, search_terms
from mailqueue.models import Mail, Recipient
from mailqueue.queue import word_index, words

CATCH_UP_SECONDS = 5
# Their keys must fit in one statement.
MOST_MATCHES = 100_000
# MariaDB turns a longer list into a table, and then reads and sorts every mail for one page.
KEYS_A_LIST = 999


def search(request: HttpRequest, mails: QuerySet[Mail], text: str) -> QuerySet[Mail]:
    if (found := by_id_or_address(mails, text)) is not None:
        return found
    catch_up(request)
    if numbers := search_terms.order_numbers(text):
        orders = set(Mail.objects.filter(order_id__in=numbers).values_list("pk", flat=True))
        # A lone number that is no order's may be a part of anything.
        if orders or not text.isdecimal():
            # A shop that numbers its orders in its own way has that number only in the subject.
            return mails.filter(
                among(orders.union(newest(request, word_index.with_any_number(numbers))))
            )
    if len(several := search_terms.addresses_in(text)) > 1:
        return mails.filter(among(to_any(request, several)))
    return mails.filter(among(with_all(request, search_terms.parts_of(text))))


def indexed(mails: QuerySet[Mail], text: str) -> QuerySet[Mail] | None:
    """Those of some orders, of an id or of a whole address. None for other text."""
    if numbers := search_terms.order_numbers(text):
        return mails.filter(order_id__in=numbers)
    return by_id_or_address(mails, text)


def by_id_or_address(mails: QuerySet[Mail], text: str) -> QuerySet[Mail] | None:
    if key := search_terms.bare_id(text):
        by_id = Mail.objects.filter(Q(message_id=key) | Q(uuid=key.lower()))
        if keys := list(by_id.values_list("pk", flat=True)):
            return mails.filter(among(keys))
    address = search_terms.whole_address(text)
    if address and Recipient.objects.filter(is_address("address", address)).exists():
        # In the order of the index, since the shop's own address is on a third of all mail.
        return mails.filter(is_address("recipients__address", address)).order_by("-recipients__id")
    return None


def is_address(field: str, address: str) -> Q:
    """Only MySQL's `=` ignores case, and only `=` lets it read the index in order."""
    return Q((f"{field}__{'exact' if connection.vendor == 'mysql' else 'iexact'}", address))


def to_any(request: HttpRequest, texts: list[str]) -> list[int]:
    """As for one address, one that is nobody's whole address is taken as a part."""
    keys, parts = [], []
    for text in texts:
        to = Recipient.objects.filter(is_address("address", search_terms.whole_address(text)))
        found = list(to.order_by("-pk").values_list("mail", flat=True)[: most(request) + 1])
        keys += found
        parts += [] if found else words.split(text)
    if parts:
        keys += newest(request, word_index.find(parts, join=operator.or_))
    return newest(request, sorted(set(keys), reverse=True))


def with_all(request: HttpRequest, parts: list[str]) -> list[int]:
    keys = newest(request, word_index.find(parts)) if parts else []
    if not keys and search_terms.may_be_queue_id(parts):
        return newest(request, word_index.find(parts, "replies"))
    return keys


def catch_up(request: HttpRequest) -> None:
    if not word_index.refresh(CATCH_UP_SECONDS):
        text = _("Older mail is still being indexed, so some may be missing. Search again shortly.")
        messages.warning(request, text)


def most(request: HttpRequest) -> int:
    return MOST_MATCHES if request.GET.get("everywhere") else lists.SCANNED_ROWS


def newest(request: HttpRequest, keys: Iterable[int]) -> list[int]:
    found = list(islice(keys, most(request) + 1))
    if len(found) > most(request):
        request.skipped_older_rows = True  # type: ignore[attr-defined]
    return found[: most(request)]


def among(keys: Iterable[int]) -> Q:
    """Written out, since Django takes longer over ten thousand parameters than the database."""
    numbers = list(map(str, keys))
    groups = (numbers[at : at + KEYS_A_LIST] for at in range(0, len(numbers), KEYS_A_LIST))
    choices = [Q(pk__in=RawSQL(",".join(group), [])) for group in groups]
    return reduce(operator.or_, choices, Q(pk__in=[]))
