"""The landing page, and the part of it that refreshes itself."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from mailqueue.accounts import logins
from mailqueue.admin import charts, setup
from mailqueue.admin.headline import headline, is_all_put_off
from mailqueue.admin.pages import page
from mailqueue.admin.site import site
from mailqueue.models import State
from mailqueue.monitoring import problems
from mailqueue.monitoring.status import Status
from mailqueue.permissions import CHANGE_SETTINGS, VIEW
from mailqueue.shop import tables

SHOWN_STATES = [State.PENDING, State.SENDING, State.SENT, State.FAILED]
SAW_CHECKLIST = "saw_checklist"


@site.page("", "index", VIEW)
def dashboard(request: HttpRequest) -> HttpResponse:
    status = Status()
    context = figures(status)
    # Not among the figures that are polled, since it waits for a table that the shop has locked.
    context["checks_off"] = tables.why_unreadable()
    steps = setup.steps(status.queue.settings, status.shop)
    if left := [step for step, is_done in steps.items() if not is_done]:
        context |= setup.context(request, status.shop) | {"steps": steps, "next_step": left[0]}
        context["has_server"] = logins.has_server(status.queue.main)
        if request.user.has_perm(CHANGE_SETTINGS):
            request.session.setdefault(SAW_CHECKLIST, True)
    # The last steps are done in the shop, so staff may come back to find the checklist gone.
    elif request.session.pop(SAW_CHECKLIST, False):
        messages.success(request, _("Set-up is complete."))
    return page(request, "dashboard", title=_("Dashboard"), **context)


@site.page("live/", "live", VIEW)
def live(request: HttpRequest) -> HttpResponse:
    status = Status()
    context = figures(status)
    if "checklist" in request.GET:
        context["steps"] = setup.steps(status.queue.settings, status.shop)
    return TemplateResponse(request, "mailqueue/dashboard/live.html", context)


def figures(status: Status) -> dict[str, Any]:
    found, done = problems.find(status), charts.backlog_done(status)
    top = headline(status, found)
    hours, days = charts.charts(status.now)
    last_day = [shown.last_24_hours() for shown in status.accounts]
    is_stopped = top.problem and top.problem.stops_mail
    is_moving = status.waiting and not (is_stopped or is_all_put_off(status))
    return {
        "status": status,
        "shop": status.shop,
        "headline": top,
        "problems": [problem for problem in found if problem is not top.problem],
        "counts": [(shown, shown.label, status.counts[shown]) for shown in SHOWN_STATES],
        "backlog": {"done": done, "total": done + status.waiting},
        "finish": status.forecast.finish() if is_moving else None,
        "direct": sum(usage.direct for usage in last_day),
        "all_mail": sum(usage.direct + usage.own for usage in last_day),
        "hours": hours,
        "days": days,
    }
