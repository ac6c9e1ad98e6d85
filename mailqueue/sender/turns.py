"""Asks the gate for the next mail, and claims it if it may go now."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from mailqueue import faults, obsolete, queue, restore
from mailqueue import gate as gates
from mailqueue.models import Gate, Mail, Settings, State
from mailqueue.queue import Claim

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


def take(*, connected: bool) -> Turn:
    """Without a connection nothing is claimed: a kill while connecting then leaves no doubt."""
    with Gate.locked() as gate:
        return take_locked(gate, connected=connected)


def take_locked(gate: Gate, *, connected: bool) -> Turn:
    def until(moment: datetime) -> float:
        return (moment - gate.now).total_seconds()

    restore.check(gate)
    if gate.paused_at:
        return Turn(held=True)
    if gate.hold_until and gate.hold_until > gate.now:
        return Turn(wait=until(gate.hold_until), held=True)
    if not (mail := next_mail(gate)):
        soonest = Mail.objects.pending().order_by("not_before").values_list("not_before").first()
        return Turn(wait=until(soonest[0]) if soonest else None, held=bool(gate.hold_since))
    if gate.hold_since and is_probing(gate):
        return Turn(wait=PROBE_POLL_SECONDS, due=True)

    settings = Settings.load()
    if mail.ages_out_at(settings.max_age) <= gate.now:
        return cancel(gate, mail, "aged_out")
    opening = gates.opening(gate, settings, mail)
    if opening.at > gate.now or not connected:
        return Turn(wait=until(opening.at), due=True)
    if reason := obsolete.reason(mail, settings):
        return cancel(gate, mail, reason)

    gates.take_slot(gate, settings, opening.size)
    claim = queue.claim(gate, settings, mail, opening.size)
    faults.reach(faults.Point.CLAIM_UNCOMMITTED)
    pause = until(gates.next_slot(gate, settings))
    return Turn(claim, wait=pause, due=True)


def next_mail(gate: Gate) -> Mail | None:
    """While a refusal is unexplained, another mail goes first, to show whose fault it was."""
    due = Mail.objects.due(gate.now)
    if gate.suspects:
        others = due.exclude(pk__in=gate.suspects)
        return others.filter(watched=False).first() or due.order_by("not_before").first()
    return due.first()


def is_probing(gate: Gate) -> bool:
    """Whether a mail is on its way. A claim that is no longer renewed will bring no answer."""
    fresh = gate.now + queue.claims.LIFE - PROBE_SILENT_AFTER
    return Mail.objects.claimed().filter(claim_expires_at__gt=fresh).exists()


def cancel(gate: Gate, mail: Mail, reason: str) -> Turn:
    queue.end(gate, Mail.objects.filter(pk=mail.pk), State.CANCELLED, reason)
    return Turn(wait=0, due=True)
