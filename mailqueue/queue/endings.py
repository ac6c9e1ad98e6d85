"""Ending mail that waits, and deleting mail."""

from typing import Any

from mailqueue import database
from mailqueue.models import BodyChunk, Event, Gate, Mail, MailQuerySet, State, Tally, Tombstone


def close_books(gate: Gate, state: State, count: int, account_keys: list[int]) -> None:
    """What goes with every ending: the tally, and the end of any login links."""
    Tally.add(gate.now, state, count)
    if account_keys:
        BodyChunk.objects.filter(mail__in=account_keys).delete()


def note(gate: Gate, keys: list[int], code: str, **details: Any) -> None:
    """Add the same line to the timelines of these mails."""
    database.insert(Event, ["mail_id"], [(pk,) for pk in keys], at=gate.now, code=code, **details)


def end(gate: Gate, mails: MailQuerySet, state: State, reason: str, actor: str = "") -> int:
    """Fail or cancel a batch of mails that no sender has claimed."""
    is_account = dict(mails.values_list("pk", "is_account"))
    if not is_account:
        return 0
    count = (
        Mail.objects.filter(pk__in=is_account)
        .exclude(state__in=[State.SENDING, State.SENT])
        .update(state=state, reason=reason, finished_at=gate.now)
    )
    note(gate, list(is_account), reason, actor=actor)
    close_books(gate, state, count, [pk for pk, account in is_account.items() if account])
    return count


def cancel(mails: MailQuerySet, reason: str = "staff", actor: str = "") -> int:
    """Cancel those of the mails that are pending or have failed."""
    count = 0
    for batch in database.batches(mails.cancellable()):
        with Gate.locked() as gate:
            chosen = mails.cancellable().filter(pk__in=batch)
            count += end(gate, chosen, State.CANCELLED, reason, actor)
    return count


def delete(mails: MailQuerySet) -> int:
    """Delete those of the mails that have ended, leaving each one's id and outcome."""
    count = 0
    ended = mails.exclude(finished_at=None)
    for batch in database.batches(ended):
        with Gate.locked() as gate:
            found = {
                pk: rest
                for pk, *rest in ended.filter(pk__in=batch).values_list(
                    "pk", "uuid", "state", "reason"
                )
            }
            outcomes = [tuple(outcome) for outcome in found.values()]
            database.insert(Tombstone, ["uuid", "state", "reason"], outcomes, deleted_at=gate.now)
            Mail.objects.filter(pk__in=found).only("pk").delete()
            Tally.add(gate.now, "sent_deleted", sum(row[1] == State.SENT for row in outcomes))
            count += len(found)
    return count
