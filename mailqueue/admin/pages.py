"""What the pages and buttons share: their frame, the way back, and confirmations."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from mailqueue import clock, tasks, texts
from mailqueue.admin.site import View, site
from mailqueue.formats import counted, readable
from mailqueue.models.log import UsedConfirmation

# Longer than a login lasts, with which a page's form expires.
CONFIRMATIONS_KEPT = timedelta(days=30)
TOKEN_BYTES = 16


def actor(request: HttpRequest) -> str:
    return request.user.get_username()


def page(request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
    return TemplateResponse(
        request, f"mailqueue/{template}.html", site.each_context(request) | context
    )


def button(route: str, name: str, permission: str) -> Callable[[View], View]:
    """Registers a button's view. If it returns nothing, the sender is woken and staff go back."""

    def register(view: View) -> View:
        def act(request: HttpRequest, **arguments: Any) -> Any:
            # Logging in after a session has run out comes back here with a GET.
            if request.method != "POST":
                return redirect("admin:index")
            if not spend_token(request):
                return redirect(way_back(request))
            if response := view(request, **arguments):
                return response
            tasks.wake()
            return redirect(way_back(request))

        site.page(route, name, permission)(act)
        return view

    return register


def way_back(request: HttpRequest) -> str:
    url = request.POST.get("back", "")
    is_ours = url.startswith("/") and url_has_allowed_host_and_scheme(url, allowed_hosts=None)
    return url if is_ours else reverse("admin:index")


def is_confirmed(request: HttpRequest) -> bool:
    return "confirmed" in request.POST


def new_token() -> str:
    return secrets.token_hex(TOKEN_BYTES)


def spend_token(request: HttpRequest) -> bool:
    """False if the form was posted before, as after a reload or Back. Staff are told so."""
    if not (token := request.POST.get("once", "")[: 2 * TOKEN_BYTES]):
        return True
    now = clock.now()
    UsedConfirmation.objects.filter(at__lt=now - CONFIRMATIONS_KEPT).delete()
    is_new = UsedConfirmation.objects.get_or_create(token=token, defaults={"at": now})[1]
    if not is_new:
        messages.warning(request, _("You have confirmed this already, so it was not done again."))
    return is_new


def confirmation(
    request: HttpRequest,
    question: str | Promise,
    *notes: str | Promise,
    button: str | Promise,
    **fields: Any,
) -> TemplateResponse:
    """Asks, and posts the same request again with `confirmed`, a token and these `fields`."""
    posted = request.POST.copy()
    posted.pop("csrfmiddlewaretoken", None)
    for name, value in (fields | {"once": new_token()}).items():
        posted[name] = str(value)
    context: dict[str, Any] = {"button": button, "posted": posted.lists()}
    context |= {"title": readable(question), "notes": [readable(note) for note in notes]}
    return page(request, "confirmation", back=fields.get("back") or way_back(request), **context)


def report_count(request: HttpRequest, code: str, count: int) -> None:
    level = messages.SUCCESS if count else messages.WARNING
    messages.add_message(request, level, texts.text(code, counted(count)))
