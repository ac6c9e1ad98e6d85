"""Deletes what has been kept long enough. Waiting mail is never deleted."""

from datetime import timedelta
from typing import NamedTuple

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Q

from mailqueue import database, limits, log
from mailqueue.accounts import ledger
from mailqueue.models import LogEntry, Mail, QueueState, State, Tombstone
from mailqueue.models.shop import ReportedStatus
from mailqueue.queue import body_index, dead_addresses, erasure_requests, finishing

UNSENT = [State.FAILED, State.CANCELLED]


class Swept(NamedTuple):
    mails: int
    log_lines: int


def sweep() -> Swept:
    queue = QueueState.read()
    settings, now = queue.settings, queue.now
    sent = Q(state=State.SENT, finished_at__lt=queue.ago(timedelta(settings.keep_sent_days)))
    unsent = Q(state__in=UNSENT, finished_at__lt=queue.ago(timedelta(settings.keep_failed_days)))
    mails = sum(finishing.delete(Mail.objects.filter(old)) for old in (sent, unsent))
    old_lines = LogEntry.objects.filter(at__lt=queue.ago(timedelta(settings.keep_log_days)))
    log_lines = database.delete_in_batches(old_lines)
    database.delete_in_batches(
        Tombstone.objects.filter(deleted_at__lt=queue.ago(limits.TOMBSTONE_LIFE))
    )
    ReportedStatus.objects.filter(reported_at__lt=queue.ago(ReportedStatus.LIFE)).delete()
    SessionStore.clear_expired()
    ledger.prune(now)
    dead_addresses.prune(now)
    erasure_requests.carry_out()
    body_index.refresh()
    if mails:
        log.debug(settings, "swept", count=mails)
    return Swept(mails, log_lines)
