"""Tells staff once when a trouble begins and once when it ends, and pings while all is well.

This runs outside the cluster and sends past the queue, since either may be what is broken.
"""

import logging
import time
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from mailqueue import database, health, log, status
from mailqueue.health import Trouble
from mailqueue.models import Alert

logger = logging.getLogger(__name__)

EVERY_SECONDS = 60
# A trouble must be seen on two rounds, so that a restart or a resume alarms nobody.
PATIENCE = timedelta(seconds=45)
PING_TIMEOUT_SECONDS = 10


def is_configured() -> bool:
    return bool(settings.ALERT_URLS)


def send(title: str, body: str) -> bool:
    """True if at least one channel took it: trying again would repeat it on that one."""
    # Apprise is slow and large to load, and most processes never send an alert.
    from apprise import Apprise

    body = f"{body}\n{settings.PUBLIC_URL}/admin/" if settings.PUBLIC_URL else body
    results = [channel.notify(title=title, body=body) for channel in Apprise(settings.ALERT_URLS)]
    return any(results)


def send_test() -> bool:
    return send(_("Mail queue: test alert"), _("Alerts from the mail queue reach you here."))


def announce(trouble: Trouble, *, begins: bool) -> bool:
    if begins:
        return send(_("Mail queue: needs attention"), trouble.text)
    text = _("This is over: “%(trouble)s”") % {"trouble": trouble.text}
    return send(_("Mail queue: back to normal"), text)


def watch() -> list[Trouble]:
    """One round. Returns the troubles found."""
    try:
        state = status.current()
        found = health.troubles(state)
        delivered = not is_configured() or tell_of_changes(found, state.now)
    except database.Unavailable:
        connection.close()
        tell_of_database(is_away=True)
        return [Trouble("database")]
    tell_of_database(is_away=False)
    # An alert that cannot get out is one more thing that the missing ping must report.
    if settings.PING_URL and delivered and not any(trouble.stops_mail for trouble in found):
        ping()
    return found


def tell_of_changes(found: list[Trouble], now: datetime) -> bool:
    """Each row is changed before its alert goes, so that of several watchers only one sends."""
    codes = [trouble.code for trouble in found]
    Alert.objects.bulk_create(
        [Alert(code=code, began_at=now) for code in codes], ignore_conflicts=True
    )
    delivered = True
    for alert in Alert.objects.order_by("pk"):
        row, lasts = (
            Alert.objects.filter(pk=alert.pk, announced=alert.announced),
            alert.code in codes,
        )
        if lasts:
            is_mine = (
                not alert.announced
                and now - alert.began_at >= PATIENCE
                and row.update(announced=True)
            )
        else:
            is_mine = row.delete()[0] and alert.announced
        if is_mine and not announce(Trouble(alert.code), begins=lasts):
            Alert.objects.update_or_create(
                code=alert.code, defaults={"began_at": alert.began_at, "announced": alert.announced}
            )
            log.error("alert_failed")
            delivered = False
    return delivered


def tell_of_database(*, is_away: bool) -> None:
    """The same for the one trouble that cannot be noted in the database."""
    seen, announced = settings.DATA_DIR / "database-away", settings.DATA_DIR / "database-alerted"
    if not is_away:
        seen.unlink(missing_ok=True)
        if announced.exists() and announce(Trouble("database"), begins=False):
            announced.unlink()
    elif not seen.exists():
        seen.touch()
    elif is_configured() and not announced.exists() and announce(Trouble("database"), begins=True):
        announced.touch()


def ping() -> None:
    import requests

    try:
        requests.get(settings.PING_URL, timeout=PING_TIMEOUT_SECONDS).raise_for_status()
    except requests.RequestException as error:
        # The address is the secret, and the error's text repeats it.
        logger.warning("MAILQUEUE_PING_URL did not answer well: %s", type(error).__name__)


def keep_watching() -> None:
    # Let the workers show a heartbeat first.
    time.sleep(EVERY_SECONDS / 10)
    while True:
        watch()
        time.sleep(EVERY_SECONDS)
