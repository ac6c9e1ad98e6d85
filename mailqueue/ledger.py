"""The record of attempts that the caps are counted from.

Entries carry running totals in order of time, so a window costs one indexed look-up.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import F, QuerySet

from mailqueue import database
from mailqueue.models import Gate, LedgerEntry

LONGEST_WINDOW = timedelta(days=1)


class Use(NamedTuple):
    own: int
    direct: int

    def counted(self, with_direct: bool) -> int:
        return self.own + self.direct if with_direct else self.own


def after(moment: datetime) -> QuerySet[LedgerEntry]:
    return LedgerEntry.objects.filter(ended_at__gt=moment).order_by("ended_at", "total")


def totals_before(gate: Gate, entry: LedgerEntry | None) -> tuple[int, int]:
    return (entry.own_total_before, entry.total_before) if entry else (gate.own_total, gate.total)


def use_since(gate: Gate, moment: datetime) -> Use:
    own_before, before = totals_before(gate, after(moment).first())
    own = max(0, gate.own_total - own_before)
    return Use(own, max(0, gate.total - before - own))


def room_at(gate: Gate, length: timedelta, keep: int, *, with_direct: bool) -> datetime:
    """The earliest time at which a window of this length holds at most `keep` recipients."""
    start = gate.now - length
    column, total = ("total", gate.total) if with_direct else ("own_total", gate.own_total)
    if total <= keep or use_since(gate, start).counted(with_direct) <= keep:
        return gate.now
    return after(start).filter(**{f"{column}__gte": total - keep})[0].ended_at + length


def record(gate: Gate, recipients: int, ended_at: datetime) -> None:
    """Count an attempt. Moving it later keeps the order, and errs on the side of the cap."""
    gate.ledger_ends_at = max(ended_at, gate.ledger_ends_at or ended_at)
    gate.own_total += recipients
    gate.total += recipients
    LedgerEntry.objects.create(
        ended_at=gate.ledger_ends_at,
        recipients=recipients,
        own_total=gate.own_total,
        total=gate.total,
    )


def record_direct(mails: Iterable[tuple[str, datetime, int]]) -> None:
    """Count mail that the shop sent itself, given as (id, time, recipients), once each."""
    reported = {uuid: (sent_at, recipients) for uuid, sent_at, recipients in mails}
    if not reported:
        return
    with Gate.locked() as gate:
        known = LedgerEntry.objects.filter(direct_uuid__in=reported)
        for uuid in known.values_list("direct_uuid", flat=True):
            reported.pop(str(uuid), None)
        new = [
            LedgerEntry(direct_uuid=uuid, ended_at=min(sent_at, gate.now), recipients=recipients)
            for uuid, (sent_at, recipients) in reported.items()
            if sent_at > gate.now - LONGEST_WINDOW
        ]
        if new:
            splice(gate, sorted(new, key=lambda entry: entry.ended_at))


def splice(gate: Gate, new: list[LedgerEntry]) -> None:
    """Put entries in at their own times, raising the totals of all that follow each."""
    added = 0
    later = after(new[0].ended_at).first()
    for entry, following in zip(new, [*new[1:], None], strict=True):
        entry.own_total, before = totals_before(gate, later)
        added += entry.recipients
        entry.total = before + added
        between = after(entry.ended_at).order_by()
        if not following:
            between.update(total=F("total") + added)
        elif later and later.ended_at <= following.ended_at:
            between.filter(ended_at__lte=following.ended_at).update(total=F("total") + added)
            later = after(following.ended_at).first()
    LedgerEntry.objects.bulk_create(new)
    gate.total += added
    gate.ledger_ends_at = max(new[-1].ended_at, gate.ledger_ends_at or new[-1].ended_at)


def prune(now: datetime) -> None:
    # Twice the longest window, so that a direct mail is known for as long as it could count.
    database.delete_in_batches(LedgerEntry.objects.filter(ended_at__lt=now - 2 * LONGEST_WINDOW))
