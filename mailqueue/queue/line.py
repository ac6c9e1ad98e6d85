"""Changes to a mail's place in the line."""

from collections.abc import Iterable

from django.db.models import Count, F, OuterRef, Subquery
from django.db.models.functions import Coalesce

from mailqueue import database
from mailqueue.models import Gate, Kind, Mail, MailQuerySet, Priority, Recipient, State, Suspicion
from mailqueue.queue.endings import note


def retry(mails: MailQuerySet, actor: str = "") -> int:
    """Start afresh, for the recipients who have not had the mail."""
    unsent = Recipient.objects.filter(mail=OuterRef("pk"), state=State.PENDING).order_by()
    count = 0
    for batch in database.batches(mails.retryable()):
        with Gate.locked() as gate:
            keys = list(Mail.objects.retryable().filter(pk__in=batch).values_list("pk", flat=True))
            Recipient.objects.filter(mail__in=keys, state=State.FAILED).update(state=State.PENDING)
            count += Mail.objects.filter(pk__in=keys).update(
                state=State.PENDING,
                reason="",
                unsent=Coalesce(
                    Subquery(unsent.values("mail").annotate(n=Count("pk")).values("n")), 0
                ),
                attempts=0,
                suspicion=Suspicion.NONE,
                forced=True,
                waiting_since=gate.now,
                not_before=gate.now,
                finished_at=None,
            )
            note(gate, keys, "retried", actor=actor)
    return count


def move_up(mails: MailQuerySet, actor: str = "") -> int:
    count = 0
    for batch in database.batches(mails.pending()):
        with Gate.locked() as gate:
            keys = list(Mail.objects.pending().filter(pk__in=batch).values_list("pk", flat=True))
            count += Mail.objects.filter(pk__in=keys).update(
                priority=Priority.NEXT, not_before=gate.now
            )
            note(gate, keys, "moved_up", actor=actor)
    return count


def follow_kind(kind: Kind) -> None:
    """Give unsent mail its kind's new priority, except where staff moved it up."""
    mails = Mail.objects.filter(kind=kind.key).exclude(state=State.SENT)
    for batch in database.batches(mails.exclude(priority__in=[Priority.NEXT, kind.priority])):
        with Gate.locked():
            Mail.objects.filter(pk__in=batch).update(priority=kind.priority)


def make_due(gate: Gate, keys: Iterable[int]) -> None:
    Mail.objects.pending().filter(pk__in=keys).update(not_before=gate.now)


def suspect(keys: Iterable[int], *, at_most: Suspicion) -> None:
    """Suspect these mails one degree more."""
    Mail.objects.filter(pk__in=keys, suspicion__lt=at_most).update(suspicion=F("suspicion") + 1)
