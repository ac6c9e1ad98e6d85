"""Tells staff once when a problem begins and once when it ends, and pings while all is well.

This runs outside the cluster and sends past the queue, since either may be what is broken.
"""

from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.forms import model_to_dict
from django.utils.translation import gettext as _

from mailqueue import log, marks
from mailqueue.models import Account, Alert
from mailqueue.monitoring import channels, endings, problems
from mailqueue.monitoring.problems.of_mail import AGED_OUT
from mailqueue.monitoring.problems.of_service import CANNOT_WRITE, of_database
from mailqueue.monitoring.problems.problem import Problem, Severity
from mailqueue.monitoring.status import Status

EVERY_SECONDS = 60
# A problem must be seen on two rounds, so that a restart or a resume alarms nobody.
PATIENCE = timedelta(seconds=45)
DATABASE_AWAY, DATABASE_ALERTED = marks.Mark("database-away"), marks.Mark("database-alerted")


def beginning(problem: Problem) -> tuple[str, str]:
    return _("Mail queue: needs attention"), str(problem)


def watch() -> list[Problem]:
    """One round. Returns the problems found."""
    try:
        status = Status()
        found = problems.find(status)
        if CANNOT_WRITE in found:
            tell_of_database(CANNOT_WRITE)
            return found
        delivered = not settings.ALERT_URLS or tell_of_changes(found, status)
    except DatabaseError as error:
        connection.close()
        tell_of_database(problem := of_database(error))
        return [problem]
    tell_of_database(None)
    # An alert that cannot get out is one more thing that the missing ping must report.
    if settings.PING_URL and delivered and not any(problem.stops_mail for problem in found):
        channels.ping()
    return found


def tell_of_changes(found: list[Problem], status: Status) -> bool:
    """Each row is changed before its alert goes, so that of several watchers only one sends."""
    current = {key(problem): problem for problem in found if problem.level >= Severity.WARNING}
    if not (current or status.facts.has_alerts):
        return True
    known = list(Alert.objects.order_by("pk"))
    had_mail = bool(status.oldest_waiting_since)
    new = [
        Alert(code=code, text=str(current[code].text), began_at=status.now, had_mail=had_mail)
        for code in current
        if code not in {alert.code for alert in known}
    ]
    Alert.objects.bulk_create(new, ignore_conflicts=True)
    delivered = True
    for alert in known:
        row = Alert.objects.filter(pk=alert.pk, announced=alert.announced)
        if problem := current.get(alert.code):
            is_due = not alert.announced and status.now - alert.began_at >= PATIENCE
            if is_due and row.update(announced=True):
                delivered &= announce(alert, *beginning(problem))
        # Aged-out mail only stops being news, so that problem has no end to announce.
        elif not alert.announced or alert.code == AGED_OUT.code:
            row.delete()
        else:
            words = endings.title_and_body(alert, status, found)
            delivered &= not row.delete()[0] or announce(alert, *words)
    return delivered


def key(problem: Problem) -> str:
    """Two accounts can have the same problem, and each gets its own alerts."""
    is_of_another = problem.account not in {"", Account.MAIN}
    return f"{problem.code}:{problem.account}" if is_of_another else problem.code


def announce(alert: Alert, title: str, body: str) -> bool:
    """It is tried again only if no channel took it, since the others would get it twice."""
    deliveries = channels.send(title, body)
    if not (is_sent := any(delivery.is_sent for delivery in deliveries)):
        as_it_was = model_to_dict(alert, exclude=["id"])
        Alert.objects.update_or_create(code=alert.code, defaults=as_it_was)
    for delivery in deliveries:
        if not delivery.is_sent:
            log.error("alert_channel_failed", channel=delivery.channel)
    return is_sent


def tell_of_database(problem: Problem | None) -> None:
    """A problem of the database cannot be noted there, so marks take the place of its row."""

    def is_sent(title: str, body: str) -> bool:
        return any(delivery.is_sent for delivery in channels.send(title, body))

    if not problem:
        DATABASE_AWAY.clear()
        if DATABASE_ALERTED.value() and is_sent(*endings.database_is_back()):
            DATABASE_ALERTED.clear()
        return
    if not DATABASE_AWAY.value():
        DATABASE_AWAY.set()
    is_due = DATABASE_AWAY.age() >= PATIENCE.total_seconds() and not DATABASE_ALERTED.value()
    if is_due and is_sent(*beginning(problem)):
        DATABASE_ALERTED.set()
