"""Notices a restored backup, which revives mail that has gone since.

The time of the newest attempt is kept outside the database too, in the data folder.
"""

import logging
import os
from datetime import datetime
from pathlib import Path

from django.conf import settings

from mailqueue import gate as gates
from mailqueue import log
from mailqueue.models import Gate, Mail, MailQuerySet, Settings

logger = logging.getLogger(__name__)


def path() -> Path:
    return settings.DATA_DIR / "last-attempt"


def remember(moment: datetime) -> None:
    """Call after the commit, so that the file is never ahead of a sound database."""
    try:
        # Overwritten in place at one length, so that a kill cannot leave it empty.
        with open(os.open(path(), os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:  # noqa: PTH123
            file.write(moment.isoformat(timespec="microseconds"))
    except OSError as error:
        logger.warning("A restored backup would go unnoticed: %s", error)


def remembered() -> datetime | None:
    try:
        return datetime.fromisoformat(path().read_text())
    except (OSError, ValueError):
        return None


def revived(gate: Gate, through: datetime) -> MailQuerySet:
    """Waiting mail that may have gone by that time.

    The shop's restored outbox posts its mail anew, so age is by creation. A database that
    has never sent, though, is more likely new than restored.
    """
    if gate.last_attempt_at:
        return Mail.objects.waiting().filter(created_at__lte=through)
    return Mail.objects.waiting().filter(queued_at__lte=through)


def is_behind(gate: Gate, newest: datetime | None) -> bool:
    if gate.restored_through or not newest:
        return False
    return not gate.last_attempt_at or gate.last_attempt_at < newest


def check(gate: Gate) -> None:
    """Under the gate's lock: pause if the database is behind, and sending could do harm."""
    newest = remembered()
    if not (newest and is_behind(gate, newest)):
        return
    if revived(gate, newest).exists() or may_exceed_cap(gate, newest):
        gate.paused_at, gate.restored_through = gate.now, newest
        log.warning("restored")


def may_exceed_cap(gate: Gate, newest: datetime) -> bool:
    """The ledger has lost attempts that the host still counts, and mail is waiting."""
    longest = gates.windows(Settings.load())[-1].length
    is_counted = gate.last_attempt_at and newest > gate.now - longest
    return bool(is_counted) and Mail.objects.waiting().exists()


def accept(gate: Gate) -> None:
    """Staff have decided, so the database is the truth from here on."""
    if gate.restored_through:
        gate.last_attempt_at = max(gate.restored_through, gate.now)
        gate.restored_through = None
