"""What the dashboard says below its headline: troubles, advice and the shop's warnings."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from mailqueue import restock
from mailqueue.admin.notice import Notice
from mailqueue.forecast import Forecast
from mailqueue.health import Trouble
from mailqueue.models import Mode, Settings, Shop, State
from mailqueue.status import Status
from mailqueue.templatetags.mailqueue import number

# The headline, or the listener's own warning, says more.
TOLD_ELSEWHERE = {"worker_silent", "paused", "restored", "long_hold", "restock_stalled"}
GRAVEST_FIRST = ["error", "warning", "info"]


def notices(
    status: Status, troubles: list[Trouble], forecast: Forecast, shop: Shop
) -> list[Notice]:
    found = [
        *(of_trouble(trouble) for trouble in troubles if trouble.code not in TOLD_ELSEWHERE),
        *of_pace(status, forecast),
        *of_mode(status),
        *of_shop(shop),
        *map(of_restock, restock.warnings()),
    ]
    return sorted(found, key=lambda notice: GRAVEST_FIRST.index(notice.level))


def to_settings(section: str) -> dict[str, str]:
    url = reverse("admin:mailqueue_settings_changelist")
    return {"link": f"{url}#{section}", "link_text": _("Open the settings")}


def of_trouble(trouble: Trouble) -> Notice:
    if trouble.code == "failed_mail":
        url = reverse("admin:mailqueue_mail_changelist", query={"state": State.FAILED})
        return Notice(trouble.text, link=url, link_text=_("Show failed mail"))
    return Notice(trouble.text, "error" if trouble.stops_mail else "warning")


def of_pace(status: Status, forecast: Forecast) -> Iterator[Notice]:
    if forecast.ages_out_first():
        text = _(
            "At this pace some mail will be cancelled as too old before its turn comes. Raise the"
            " caps if the host allows it, or let mail wait longer."
        )
        yield Notice(text, "error", **to_settings("caps"))
    if status.pace < status.settings.per_minute:
        text = _("After the server's refusal, sending is slowed to %(pace)s a minute for a while.")
        yield Notice(text % {"pace": number(status.pace)}, "info")
    if cap := status.gate.advised_cap:
        name = Settings._meta.get_field(f"per_{status.gate.advised_window}").verbose_name  # type: ignore[union-attr]
        text = _("The server refused mail below your cap. Set “%(setting)s” to %(cap)s to fit.")
        yield Notice(text % {"setting": name, "cap": number(cap)}, "warning", **to_settings("caps"))


def of_mode(status: Status) -> Iterator[Notice]:
    if status.settings.mode == Mode.DRAINING:
        text = ngettext(
            "Draining, %(count)s left. Then the queue switches off.",
            "Draining, %(count)s left. Then the queue switches off.",
            status.waiting,
        )
        yield Notice(text % {"count": number(status.waiting)}, "info", **to_settings("mode"))
    elif status.settings.mode == Mode.DISABLED and status.waiting:
        text = _("The queue is off. Mail that was already waiting still goes from here.")
        yield Notice(text, "info", **to_settings("mode"))


def of_shop(shop: Shop) -> Iterator[Notice]:
    for code, text in zip(shop.warning_codes(), shop.warning_texts(), strict=True):
        yield Notice(text, "warning", **(to_settings("shop") if code == "moved" else {}))


def of_restock(text: str) -> Notice:
    url = reverse("admin:mailqueue_stockevent_changelist")
    return Notice(text, link=url, link_text=_("Show stock changes"))
