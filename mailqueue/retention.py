"""Deletes what has been kept long enough. Waiting mail is never deleted."""

from datetime import timedelta
from typing import NamedTuple

from mailqueue import clock, database, ledger, limits, log, queue
from mailqueue.models import LogEntry, Mail, Settings, State, Tombstone


class Swept(NamedTuple):
    mails: int
    log_lines: int


def sweep() -> Swept:
    settings, now = Settings.load(), clock.now()
    keep_days = {
        State.SENT: settings.keep_sent_days,
        State.FAILED: settings.keep_failed_days,
        State.CANCELLED: settings.keep_failed_days,
    }
    mails = sum(
        queue.delete(Mail.objects.filter(state=state, finished_at__lt=now - timedelta(days=days)))
        for state, days in keep_days.items()
    )
    log_lines = database.delete_in_batches(
        LogEntry.objects.filter(at__lt=now - timedelta(days=settings.keep_log_days))
    )
    database.delete_in_batches(Tombstone.objects.filter(deleted_at__lt=now - limits.TOMBSTONE_LIFE))
    ledger.prune(now)
    if mails:
        log.debug(settings, "swept", count=mails)
    return Swept(mails, log_lines)
