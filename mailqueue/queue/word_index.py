"""Finds mail by any part of a word, among a million, on both databases.

Reading a row for each mail would take seconds, so the words of 500 mails share one row. Intake
and the sender never write here: `refresh` notices what they did, on a schedule and before each
search.
"""

import operator
import re
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from functools import reduce

from django.db.models import BinaryField, F, Func, IntegerField, Max, Q, QuerySet, Value
from django.db.models.lookups import GreaterThan

from mailqueue import addresses, clock
from mailqueue.models import Mail, MailQuerySet, Recipient, TimelineEntry
from mailqueue.models.search import Customer, WordBlock, WordIndex
from mailqueue.queue import words

# A change is committed a little after the time that it carries.
COMMIT_LAG = timedelta(seconds=3)
ACCEPTANCES = ["sent", "sent_in_part"]
# A common word has filled the list after a few blocks.
FIRST_QUERY_BLOCKS, LATER_QUERY_BLOCKS = 32, 128
NUMBER = re.compile("[0-9]+")


def find(parts: list[str], column: str = "words", join: Callable = operator.and_) -> Iterator[int]:
    """The keys of the mails that have all these parts of words, or with `or_` any, newest first."""
    having = WordBlock.objects.filter(reduce(join, (holds(column, part) for part in parts)))
    blocks = having.order_by("-start").values_list("start", column)
    size = FIRST_QUERY_BLOCKS
    batch = list(blocks[:size])
    while batch:
        for start, packed in batch:
            keys = reduce(join, (words.keys_with(part, packed, start) for part in parts))
            yield from sorted(keys, reverse=True)
        is_last, size = len(batch) < size, LATER_QUERY_BLOCKS
        batch = [] if is_last else list(blocks.filter(start__lt=start)[:size])


def holds(column: str, part: str) -> Q:
    needle = Value(part.encode(), BinaryField())
    return Q(GreaterThan(Func(column, needle, function="INSTR", output_field=IntegerField()), 0))


def with_any_number(numbers: list[str]) -> Iterator[int]:
    """As a whole number in the subject, so that 1042 does not find 10420."""
    return find([f"#{number}#" for number in numbers], "numbers", operator.or_)


def refresh(seconds: float = 60) -> bool:
    """Bring the index up to date, newest mail first. False if the time did not suffice."""
    deadline = time.monotonic() + seconds
    notice_changes()
    stale = WordBlock.objects.filter(stale_at__isnull=False).values_list("start", "stale_at")
    for start, stale_at in sorted(stale, reverse=True):
        if time.monotonic() > deadline:
            return False
        # If a mail is erased meanwhile, the time differs, and its words are not written back.
        rebuild(start, stale_at)
    return True


def notice_changes() -> None:
    index, now = WordIndex.load(), clock.now()
    last_mail = Mail.objects.aggregate(last=Max("pk"))["last"] or 0
    changed = block_starts(Mail.objects.filter(pk__gt=index.last_mail))
    if index.checked_at:
        since = index.checked_at - COMMIT_LAG
        changed = changed.union(
            block_starts(Mail.objects.filter(queued_at__gte=since)),
            block_starts(Mail.objects.filter(finished_at__gte=since)),
        )
    if starts := list(changed):
        blocks = [WordBlock(start=start, stale_at=now) for start in starts]
        WordBlock.objects.bulk_create(blocks, ignore_conflicts=True, batch_size=WordBlock.SIZE)
        WordBlock.objects.filter(start__in=starts).update(stale_at=now)
    WordIndex.row().update(checked_at=now, last_mail=last_mail)


def block_starts(mails: MailQuerySet) -> QuerySet:
    return mails.values_list(F("pk") - F("pk") % WordBlock.SIZE, flat=True).distinct()


def rebuild(start: int, stale_at: datetime | None) -> None:
    span = (start, start + WordBlock.SIZE - 1)
    mails = Mail.objects.filter(pk__range=span).values_list("pk", "subject", "order_id")
    texts = [(key, subject) for key, subject, _ in mails]
    numbers = [(key, f"#{number}#") for key, text in texts for number in NUMBER.findall(text)]
    texts += [(key, str(order)) for key, text, order in mails if order and str(order) not in text]
    block = WordBlock.objects.filter(start=start, stale_at=stale_at)
    if not texts:
        block.delete()
        return
    within = {"mail__gte": span[0], "mail__lte": span[1]}
    recipients = Recipient.objects.filter(**within).order_by().values_list("mail", "address")
    texts += [(key, " ".join(addresses.spellings(address))) for key, address in recipients]
    customers = Customer.objects.filter(**within).values_list("mail", "name", "email")
    texts += [(key, f"{name} {email}") for key, name, email in customers]
    accepted = TimelineEntry.objects.filter(**within, code__in=ACCEPTANCES).order_by()
    block.update(
        words=words.pack(texts, start),
        numbers=words.pack(numbers, start),
        replies=words.pack(accepted.values_list("mail", "reply"), start),
        stale_at=None,
    )


def forget(keys: Iterable[int], now: datetime) -> None:
    """These mails are deleted, and their words must not outlive them."""
    starts = {key - key % WordBlock.SIZE for key in keys}
    blocks = WordBlock.objects.filter(start__in=starts)
    blocks.update(words=b"", numbers=b"", replies=b"", clues=b"", has_clues=False, stale_at=now)
