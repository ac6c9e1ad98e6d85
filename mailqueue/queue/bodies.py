"""Reads the bodies of many mails, for the text in them."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from urllib.parse import unquote

from django.utils.html import strip_tags
from zlib_ng import zlib_ng

from mailqueue import limits, mime
from mailqueue.models import BodyChunk, Mail, MailQuerySet

LARGE_BYTES = 100_000
MARKUP = re.compile(r"(?i)</(html|body|table|div|p)>")
UNSEEN = re.compile(r"(?is)<(head|style)\b.*?(</\1>|\Z)")


def in_batches(keys: Iterable[int]) -> Iterator[MailQuerySet]:
    ordered = sorted(keys)
    for start in range(0, len(ordered), limits.BATCH_ROWS):
        yield Mail.objects.filter(pk__in=ordered[start : start + limits.BATCH_ROWS])


def messages(mails: MailQuerySet) -> Iterator[tuple[int, bytes]]:
    """The keys and bodies of a batch of mails."""
    sizes = dict(mails.values_list("pk", "size"))
    # MySQL's driver holds all that a query returns, and one mail can have 25 MB.
    large = [[key] for key in sizes if sizes[key] > LARGE_BYTES]
    for keys in [[key for key in sizes if sizes[key] <= LARGE_BYTES], *large]:
        pieces = BodyChunk.objects.filter(mail__in=keys).order_by("mail", "pk")
        for key, chunks in groupby(pieces.values_list("mail", "data"), itemgetter(0)):
            yield key, zlib_ng.decompress(b"".join(data for _, data in chunks))


def texts(mails: MailQuerySet) -> Iterator[tuple[int, str]]:
    return ((key, readable(message)) for key, message in messages(mails))


def readable(message: bytes) -> str:
    """Its text and the headers that name people, with every encoding undone."""
    text = "\n".join(
        [*mime.headers(message, "Subject", "From", "To", "Cc", "Reply-To"), *mime.texts(message)]
    )
    return " ".join(unquote(html.unescape(text)).split())


def plain_text(message: bytes) -> str:
    """What its reader sees. WooCommerce's mail is often HTML alone."""
    text = next(mime.texts(message), "")
    if not MARKUP.search(text):
        return text
    words = strip_tags(UNSEEN.sub("", text).replace("<", " <"))
    return " ".join(html.unescape(words).split())
