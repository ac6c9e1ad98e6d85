"""Chooses the mail that goes next."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import Error as DatabaseError

from mailqueue import clock, obsolete, queue
from mailqueue import gate as gates
from mailqueue.models import Gate, Mail, Settings, Suspicion

logger = logging.getLogger(__name__)

CHOICE_LIFE = timedelta(milliseconds=500)


@dataclass(frozen=True)
class Choice:
    """The reading part of a turn, done ahead of it. The claim fails if the mail has changed."""

    at: datetime
    settings: Settings
    mail: Mail
    recipients: list[str]

    def stands(self, gate: Gate) -> bool:
        return gate.now - self.at < CHOICE_LIFE and not gate.suspects


def choose_ahead() -> Choice | None:
    """For a sender that is behind, while it waits for the mail server anyway."""
    now, settings = clock.now(), Settings.load()
    mail = Mail.objects.due(now).first()
    if not mail or reason_to_cancel(mail, settings):
        return None
    return Choice(now, settings, mail, queue.unsent_recipients(mail))


def next_mail(gate: Gate, settings: Settings) -> Mail | None:
    """While a refusal is unexplained, another mail goes first, to show whose fault it was."""
    due = Mail.objects.due(gate.now)
    if not gate.suspects:
        return due.first()
    others = due.exclude(pk__in=gate.suspect_keys)
    witness = others.filter(suspicion=Suspicion.NONE).first() or others.first()
    # A low-priority witness may be shut out for a day.
    if witness and not gates.opening(gate, settings, witness).is_far:
        return witness
    return due.order_by("priority", "not_before").first()


def reason_to_cancel(mail: Mail, settings: Settings) -> str | None:
    try:
        return obsolete.reason(mail, settings)
    except DatabaseError:
        raise
    except Exception:
        # Whatever is odd about this mail, it must not stand at the head of the line for ever.
        logger.exception("Mail %s goes unchecked", mail.pk)
        return None
