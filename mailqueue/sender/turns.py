"""Asks the gate for the next mail, and claims it if it may go now."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from mailqueue import faults, holds, queue, restore
from mailqueue import gate as gates
from mailqueue.models import Gate, Mail, MailQuerySet, Priority, Settings, State
from mailqueue.queue import Claim
from mailqueue.sender.choosing import Choice, next_mail, reason_to_cancel

PROBE_POLL_SECONDS = 0.5
PROBE_SILENT_AFTER = timedelta(seconds=12)


@dataclass(frozen=True)
class Turn:
    """A claim; or the seconds until asking again can help, None if nothing is foreseen."""

    claim: Claim | None = None
    wait: float | None = None
    held: bool = False
    # Mail is due, and only the gate keeps it waiting.
    due: bool = False


def take(*, connected: bool, choice: Choice | None = None) -> Turn:
    """Without a connection nothing is claimed: a kill while connecting then leaves no doubt."""
    with Gate.locked() as gate:
        return decide(gate, choice if choice and choice.stands(gate) else None, connected=connected)


def decide(gate: Gate, choice: Choice | None, *, connected: bool) -> Turn:
    def until(moment: datetime) -> float:
        return (moment - gate.now).total_seconds()

    restore.check(gate)
    if gate.paused_at:
        return Turn(held=True)
    if (probe_at := holds.next_probe(gate)) > gate.now:
        return Turn(wait=until(probe_at), held=True)
    settings = choice.settings if choice else Settings.load()
    if not (mail := choice.mail if choice else next_mail(gate, settings)):
        soonest = next_due(Mail.objects.all())
        if gate.hold_since and not Mail.objects.waiting().exists():
            # No mail is left to probe with; the next one will find out.
            holds.clear(gate)
        return Turn(wait=until(soonest) if soonest else None, held=bool(gate.hold_since))
    if gate.hold_since and is_probing(gate):
        return Turn(wait=PROBE_POLL_SECONDS, due=True)

    if mail.ages_out_at(settings.max_age) <= gate.now:
        return cancel(gate, mail, "aged_out")
    opening = gates.opening(gate, settings, mail)
    if opening.is_far and mail.priority == Priority.LOW:
        # The rest of the cap is still open to other mail, once that is due.
        soonest = next_due(Mail.objects.filter(priority__lt=Priority.LOW)) or opening.at
        return Turn(wait=max(0, until(min(soonest, opening.at))), due=True)
    if opening.at > gate.now or not connected:
        return Turn(wait=until(opening.at), due=True)
    if not choice and (reason := reason_to_cancel(mail, settings)):
        return cancel(gate, mail, reason)

    recipients = choice.recipients if choice else queue.unsent_recipients(mail)
    if claim := queue.claim(gate, settings, mail, recipients[: opening.size]):
        gates.take_slot(gate, settings, opening.size)
    faults.reach(faults.Point.CLAIM_UNCOMMITTED)
    pause = until(gates.next_slot(gate, settings))
    return Turn(claim, wait=pause, due=True)


def next_due(mails: MailQuerySet) -> datetime | None:
    return mails.pending().order_by("not_before").values_list("not_before", flat=True).first()


def is_probing(gate: Gate) -> bool:
    """Whether a mail is on its way. A claim that is no longer renewed will bring no answer."""
    fresh = gate.now + queue.claims.LIFE - PROBE_SILENT_AFTER
    return Mail.objects.claimed().filter(claim_expires_at__gt=fresh).exists()


def cancel(gate: Gate, mail: Mail, reason: str) -> Turn:
    queue.end(gate, queue.unchanged(mail), State.CANCELLED, reason)
    return Turn(wait=0, due=True)
