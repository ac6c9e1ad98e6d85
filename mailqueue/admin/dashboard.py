"""The landing page, and the part of it that refreshes itself."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from mailqueue import health, status
from mailqueue.admin import charts, setup
from mailqueue.admin.acting import page, require
from mailqueue.admin.headline import headline
from mailqueue.admin.notices import notices
from mailqueue.forecast import Forecast
from mailqueue.groups import VIEW
from mailqueue.models import Shop, State
from mailqueue.shop import problem

SHOWN_STATES = [State.PENDING, State.SENDING, State.SENT, State.FAILED]


def dashboard(request: HttpRequest) -> HttpResponse:
    require(request, VIEW)
    context = figures()
    # Not among the figures that are polled, since it waits for a table that the shop has locked.
    context["checks_off"] = problem()
    steps = setup.steps(context["status"].settings, context["shop"])
    if left := [step for step, is_done in steps.items() if not is_done]:
        context |= setup.context(request, context["shop"]) | {"steps": steps, "next_step": left[0]}
    return page(request, "dashboard", title=_("Dashboard"), **context)


def live(request: HttpRequest) -> HttpResponse:
    require(request, VIEW)
    return TemplateResponse(request, "mailqueue/dashboard/live.html", figures())


def figures() -> dict[str, Any]:
    state, shop = status.current(), Shop.load()
    forecast = Forecast(state.gate, state.settings)
    troubles, done_at, done = health.troubles(state), forecast.finish(), charts.backlog_done(state)
    names = {"minute": _("Last minute"), "hour": _("Last hour"), "day": _("Last 24 hours")}
    hours, days = charts.charts(state.now)
    direct = state.caps[-1].direct
    return {
        "status": state,
        "shop": shop,
        "headline": headline(state, troubles, done_at),
        "notices": notices(state, troubles, forecast, shop),
        "counts": [(shown, shown.label, state.counts[shown]) for shown in SHOWN_STATES],
        "backlog": {"done": done, "total": done + state.waiting, "done_at": done_at},
        "caps": [(names[use.window], use) for use in state.caps],
        "direct": direct,
        "all_mail": state.caps[-1].used + (0 if state.settings.count_direct_mail else direct),
        "hours": hours,
        "days": days,
    }
