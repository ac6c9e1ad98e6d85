"""Back-in-stock mail waits while its product is out of stock."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Q

from mailqueue.models import Mail, MailQuerySet, Mode, QueueState
from mailqueue.queue import stale, timeline

REASON = stale.REASONS["product"]
# A report or a scan ends the wait sooner.
LOOK_EVERY = timedelta(minutes=15)
# Until it is this old, such a mail does not age.
LONGEST_WAIT = timedelta(days=30)


def waiting() -> MailQuerySet:
    return Mail.objects.pending().filter(reason=REASON)


def put_off(queue: QueueState, mails: list[Mail], statuses: stale.Statuses) -> None:
    """Also the other mail for their products, and all that waits already, so one look does all."""
    same = Q(announces__in={mail.announces for mail in mails})
    pending = Mail.objects.pending().filter(same | Q(reason=REASON))
    others = [mail for mail in pending if stale.is_checked(mail)]
    keys = stale.reversed_among(others, statuses).keys() | {mail.pk for mail in mails}
    timeline.add([m.pk for m in others if m.pk in keys and m.reason != REASON], queue.now, REASON)
    rows = Mail.objects.filter(pk__in=keys)
    rows.update(reason=REASON, not_before=queue.now + LOOK_EVERY)
    # A queue that is being emptied must not wait a month.
    if queue.settings.mode == Mode.ENABLED:
        rows.filter(queued_at__gt=queue.now - LONGEST_WAIT).update(waiting_since=queue.now)


def release(announcing: Collection[str] | None = None) -> int:
    """Have the sender look at these mails again, or at all of them."""
    mails = waiting() if announcing is None else waiting().filter(announces__in=announcing)
    return QueueState.in_batches(mails, lambda queue, batch: batch.update(not_before=queue.now))
