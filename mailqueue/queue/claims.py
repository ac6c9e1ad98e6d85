"""A sender's claim on a mail. All but `renew` run under the gate's lock."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from mailqueue import clock, ledger, limits, log
from mailqueue.models import Gate, Level, Mail, MailQuerySet, Recipient, Settings, State
from mailqueue.queue.endings import close_books, end, note

LIFE = timedelta(seconds=60)
UNCLAIMED = {"claim_token": "", "claim_size": 0, "claim_expires_at": None}


@dataclass(frozen=True)
class Claim:
    """The right to send one envelope, with the settings under which it was given."""

    mail: Mail
    recipients: list[str]
    settings: Settings
    # It was given during a hold, so its fate shows whether that is over.
    is_probe: bool


def still_claimed(mail: Mail) -> MailQuerySet:
    return Mail.objects.filter(pk=mail.pk, state=State.SENDING, claim_token=mail.claim_token)


def unchanged(mail: Mail) -> MailQuerySet:
    """The mail, if it still waits as it did when it was read."""
    return Mail.objects.filter(
        pk=mail.pk,
        state=State.PENDING,
        unsent=mail.unsent,
        doubts=mail.doubts,
        not_before=mail.not_before,
    )


def unsent_recipients(mail: Mail) -> list[str]:
    """Those not yet tried come first, so that one deferred address does not hold up the rest."""
    unsent = Recipient.objects.filter(mail=mail, state=State.PENDING).values_list(
        "address", "reply"
    )
    return [address for address, _ in sorted(unsent, key=lambda recipient: bool(recipient[1]))]


def claim(gate: Gate, settings: Settings, mail: Mail, recipients: list[str]) -> Claim | None:
    mail.claim_token, mail.claim_size = secrets.token_hex(8), len(recipients)
    taken = unchanged(mail).update(
        state=State.SENDING,
        claim_token=mail.claim_token,
        claim_size=mail.claim_size,
        claim_expires_at=gate.now + LIFE,
    )
    if not taken:
        return None
    gate.claimed += mail.claim_size
    return Claim(mail, recipients, settings, bool(gate.hold_since))


def is_claimed(mail: Mail) -> bool:
    return still_claimed(mail).exists()


def renew(mail: Mail) -> bool:
    return bool(still_claimed(mail).update(claim_expires_at=clock.now() + LIFE))


def mark_recipients(mail: Mail, marks: Mapping[tuple[State, str], list[str]]) -> None:
    """Give recipients a state and a reply. One who has the mail keeps that, whatever follows."""
    for (state, reply), addresses in marks.items():
        rows = Recipient.objects.filter(mail_id=mail.pk, state__in=[State.PENDING, State.FAILED])
        if len(addresses) < mail.recipient_count:
            # Compared here, because MySQL takes jiri@ and jiří@ for the same address.
            keys = [pk for pk, to in rows.values_list("pk", "address") if to in addresses]
            rows = Recipient.objects.filter(pk__in=keys)
        rows.update(state=state, reply=reply)


def release(gate: Gate, mail: Mail, state: State, **changes: Any) -> bool:
    """End the claim with a new state. False if the claim was lost, and nothing changed."""
    finished_at = None if state == State.PENDING else gate.now
    if not still_claimed(mail).update(state=state, finished_at=finished_at, **UNCLAIMED, **changes):
        return False
    mail.state = state
    gate.claimed -= mail.claim_size
    if finished_at:
        close_books(gate, state, 1, [mail.pk] if mail.is_account else [])
    return True


def take_back(gate: Gate, mail: Mail) -> bool:
    """End a claim whose sender is gone. The mail may have been delivered, and is counted so."""
    doubts = mail.doubts + 1
    gives_up = doubts >= limits.MAX_DOUBTS
    state, reason = (State.FAILED, "out_of_doubts") if gives_up else (State.PENDING, "in_doubt")
    if not release(gate, mail, state, doubts=doubts, reason=reason, reply=""):
        return False
    ledger.record(gate, mail.claim_size, min(gate.now, mail.claim_expires_at or gate.now))
    note(gate, [mail.pk], reason)
    log.write(Level.ERROR if gives_up else Level.WARNING, reason, mail_id=mail.pk)
    return True


def settle_late(gate: Gate, mail: Mail, reply: str) -> None:
    """A sender that had lost its claim delivered after all: nobody need send that again."""
    states = list(Recipient.objects.filter(mail=mail).values_list("state", flat=True))
    unclaimed = Mail.objects.filter(pk=mail.pk).exclude(state__in=[State.SENDING, State.SENT])
    if set(states) == {State.SENT}:
        if unclaimed.update(state=State.SENT, reason="", reply="", unsent=0, finished_at=gate.now):
            close_books(gate, State.SENT, 1, [mail.pk] if mail.is_account else [])
            note(gate, [mail.pk], "sent", reply=reply)
    elif unsent := states.count(State.PENDING):
        unclaimed.update(unsent=unsent)
    else:
        end(gate, unclaimed.pending(), State.FAILED, "partly_refused")
