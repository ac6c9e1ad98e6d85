"""The one sentence that says whether mail is going out."""

from datetime import datetime

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from mailqueue.admin.notice import Notice
from mailqueue.health import Trouble
from mailqueue.models import HoldReason, Mode, State
from mailqueue.status import Status
from mailqueue.templatetags.mailqueue import age, number, when


def headline(status: Status, troubles: list[Trouble], done_at: datetime | None) -> Notice:
    return stopped(status, troubles) or (busy(status, done_at) if status.waiting else idle(status))


def stopped(status: Status, troubles: list[Trouble]) -> Notice | None:
    if status.gate.restored_through:
        return Notice(_("Paused: the database seems restored from a backup"), "error")
    if status.heartbeat_at is None:
        return Notice(_("No worker has run yet: start it with “mailqueue serve”"), "error")
    if status.worker_is_silent:
        text = _("No worker has run for %(age)s: start it with “mailqueue serve”")
        return Notice(text % {"age": age(status.heartbeat_at, status.now)}, "error")
    if Trouble("stalled") in troubles:
        return Notice(_("Mail is due, but none is going out"), "error")
    if not (hold := status.hold):
        return None
    if hold.reason == HoldReason.PAUSED:
        text = ngettext(
            "Paused since %(time)s, %(count)s waiting",
            "Paused since %(time)s, %(count)s waiting",
            status.waiting,
        )
        return Notice(text % {"time": when(hold.since), "count": number(status.waiting)})
    if hold.reason == HoldReason.THROTTLE:
        return Notice(_("On hold: the mail server says that the account is over a limit"))
    return Notice(_("On hold: the mail server cannot be used"), "error")


def busy(status: Status, done_at: datetime | None) -> Notice:
    opening, count = status.opening, status.waiting
    if opening and opening.full_window == "hour":
        return Notice(_("The hourly cap is full until %(time)s") % {"time": when(opening.at)})
    if opening and opening.full_window == "day":
        return Notice(_("The daily cap is full until %(time)s") % {"time": when(opening.at)})
    if not opening and not status.counts[State.SENDING]:
        text = ngettext(
            "%(count)s mail is waiting for another attempt",
            "%(count)s mails are waiting for another attempt",
            count,
        )
        return Notice(text % {"count": number(count)}, "info")
    text = ngettext(
        "Sending, %(count)s waiting, done about %(time)s",
        "Sending, %(count)s waiting, done about %(time)s",
        count,
    )
    return Notice(text % {"count": number(count), "time": when(done_at or status.now)}, "good")


def idle(status: Status) -> Notice:
    if status.settings.mode == Mode.DISABLED:
        return Notice(_("The queue is off: the shop sends its mail itself"), "info")
    if not status.settings.is_set_up:
        return Notice(_("Not set up yet: the shop still sends its mail itself"), "info")
    return Notice(_("Ready, and no mail is waiting"), "good")
