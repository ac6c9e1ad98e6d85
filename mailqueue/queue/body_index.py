"""Finds the mails whose text may point to a person, without reading a million bodies.

Only erasing changes a body, so the clues of a block are packed once, when it is full.
"""

import operator
import time
from collections.abc import Iterable
from datetime import timedelta

from mailqueue import clock
from mailqueue.models import Mail, MailQuerySet, QueueState
from mailqueue.models.search import WordBlock
from mailqueue.queue import bodies, clues, word_index, words

# By then every mail with a lower key has been committed too.
SETTLED = timedelta(seconds=30)
# A block must fit in one statement. A mail with more clues is read in every search instead.
MAX_CLUES_LENGTH = 2000
TOO_MANY = "*too-many*"


def candidates(texts: Iterable[str]) -> set[int]:
    """The keys of the mails that may have one of these texts. Refresh the index first."""
    parts = [clue for text in texts for clue in clues.of(text)[-1:]]
    keys = set(word_index.find([TOO_MANY, *parts], "clues", operator.or_))
    for start in WordBlock.objects.filter(has_clues=False).values_list("start", flat=True):
        keys.update(mails_of(start).values_list("pk", flat=True))
    return keys


def refresh(seconds: float = 60) -> bool:
    """Bring this index and that of the words up to date. False if the time did not suffice."""
    deadline = time.monotonic() + seconds
    if not word_index.refresh(seconds):
        return False
    settled = Mail.objects.filter(queued_at__lt=clock.now() - SETTLED).order_by("-pk")
    last = settled.values_list("pk", flat=True).first() or 0
    full = WordBlock.objects.filter(has_clues=False, start__lte=last - WordBlock.SIZE)
    for start in full.order_by("-start").values_list("start", flat=True):
        if time.monotonic() > deadline:
            return False
        build(start)
    return True


def build(start: int) -> None:
    mails = mails_of(start)
    sizes = dict(mails.values_list("pk", "size"))
    texts = ((key, " ".join(clues.of(text))) for key, text in bodies.texts(mails))
    packed = words.pack(
        ((key, text if len(text) <= MAX_CLUES_LENGTH else TOO_MANY) for key, text in texts), start
    )
    # The clues of somebody erased meanwhile are not written back. Erasing takes this lock too.
    with QueueState.locked():
        if dict(mails.values_list("pk", "size")) == sizes:
            WordBlock.objects.filter(start=start).update(clues=packed, has_clues=True)


def mails_of(start: int) -> MailQuerySet:
    return Mail.objects.filter(pk__gte=start, pk__lt=start + WordBlock.SIZE)
