"""The mails that copying joins to each other, as their keys."""

from mailqueue.models import Mail, TimelineEntry
from mailqueue.queue.bodies import in_batches

LINKS = ["copied", "copied_elsewhere", "copy_queued"]


def with_copies_and_originals(keys: set[int]) -> set[int]:
    """These, and every mail that a chain of copying joins to them."""
    found, newest = set(keys), keys
    while newest := linked_with(newest) - found:
        found |= newest
    return found


def linked_with(keys: set[int]) -> set[int]:
    """The copies and the originals of these mails, as far as they are still stored."""
    found: set[int] = set()
    for mails in in_batches(keys):
        lines = TimelineEntry.objects.filter(mail__in=mails, code__in=LINKS)
        linked = Mail.objects.filter(pk__in=[line.linked_mail for line in lines])
        found.update(linked.values_list("pk", flat=True))
    return found
