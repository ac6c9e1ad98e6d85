"""Problems of the service itself: its workers, a pause, a restore, and its set-up."""

from collections.abc import Iterator
from datetime import timedelta

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from mailqueue import marks, outages
from mailqueue.formats import age, when
from mailqueue.monitoring.problems.problem import Problem, error, notice
from mailqueue.monitoring.status import Status

LONG_PAUSE = timedelta(minutes=15)
# A running worker writes a heartbeat every minute.
BEAT_MISSED_AFTER = timedelta(seconds=90)

DATABASE = error(
    "database", _("The queue cannot reach its database"), _("Check that the database is running.")
)
OVER_LIMIT = error(
    "database_limit",
    _("The database refuses the queue: a limit on connections or queries has been reached"),
    _(
        "The shop may be refused too. Run “mailqueue doctor” to see which limit, and ask the host"
        " to raise it."
    ),
)
CANNOT_WRITE = error(
    "cannot_write",
    _("The queue cannot write to its database"),
    _("Check that its disk is not full, and that it is neither locked nor over its quota."),
)
RESTORED = error(
    "restored",
    _("Paused: the database seems restored from a backup"),
    _(
        "Waiting mail from before %(time)s may have been sent already. Send or cancel it on the"
        " dashboard, or with “mailqueue resume” or “mailqueue resume --cancel-revived”."
    ),
)
WORKER_SILENT = error(
    "worker_silent",
    _("No worker has run for %(age)s: start it with “mailqueue serve”"),
    _("No mail goes out until then."),
)
RESUME = _("Press Resume on the dashboard, or run “mailqueue resume”.")
PAUSED = error("paused", "", RESUME)
SHORT_PAUSE = notice("short_pause", "", RESUME)
NOT_SET_UP = notice(
    "not_set_up",
    _("Not set up yet: the shop still sends its mail itself"),
    _("Send a test mail and save the caps, on the dashboard or with “testmail” and “configure”."),
)


def find(status: Status) -> Iterator[Problem]:
    queue = status.queue
    if queue.restored_through:
        yield RESTORED.about(time=when(queue.restored_through))
    if cannot_write(status):
        yield CANNOT_WRITE
    elif not status.heartbeat_at:
        yield WORKER_SILENT.about(text=_("No worker has run yet: start it with “mailqueue serve”"))
    elif status.worker_is_silent:
        yield WORKER_SILENT.about(age=age(status.heartbeat_at, status.now))
    if queue.paused_at and not queue.restored_through:
        text = ngettext(
            "Paused since %(time)s, %(count)s waiting",
            "Paused since %(time)s, %(count)s waiting",
            status.waiting,
        )
        pause = PAUSED if status.now - queue.paused_at > LONG_PAUSE else SHORT_PAUSE
        yield pause.about(text=text, time=when(queue.paused_at), count=status.waiting)
    if not queue.settings.is_set_up:
        yield NOT_SET_UP


def of_database(failure: Exception) -> Problem:
    """The problem that a failed statement shows."""
    if outages.is_over_limit(failure):
        return OVER_LIMIT
    return CANNOT_WRITE if outages.refuses_writes(failure) else DATABASE


def cannot_write(status: Status) -> bool:
    """On a full disk SQLite refuses a write, whereas MySQL keeps the worker waiting."""
    if marks.WRITE_REFUSED.age() < BEAT_MISSED_AFTER.total_seconds():
        return True
    beat_at = status.heartbeat_at
    return bool(beat_at and status.now - beat_at > BEAT_MISSED_AFTER and marks.has_local_workers())
