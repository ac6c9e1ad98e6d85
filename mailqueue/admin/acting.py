"""What the pages and buttons share: their permission, their frame, and confirmations."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.http import url_has_allowed_host_and_scheme

from mailqueue import tasks
from mailqueue.admin.site import site


def require(request: HttpRequest, *permissions: str) -> None:
    if not request.user.has_perms(permissions):
        raise PermissionDenied


def actor(request: HttpRequest) -> str:
    return request.user.get_username()


def page(request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
    return TemplateResponse(
        request, f"mailqueue/{template}.html", site.each_context(request) | context
    )


def action(permission: str) -> Callable[[Callable[..., HttpResponse | None]], Any]:
    """A button's view. If it returns nothing, the sender is woken and the reader goes back."""

    def decorate(view: Callable[..., HttpResponse | None]) -> Any:
        @wraps(view)
        def act(request: HttpRequest, **arguments: Any) -> HttpResponse:
            require(request, permission)
            # Logging in after a session has run out comes back here with a GET.
            if request.method != "POST":
                return redirect("admin:index")
            if response := view(request, **arguments):
                return response
            tasks.wake()
            return redirect(way_back(request))

        return act

    return decorate


def way_back(request: HttpRequest) -> str:
    url = request.POST.get("back", "")
    is_ours = url.startswith("/") and url_has_allowed_host_and_scheme(url, allowed_hosts=None)
    return url if is_ours else reverse("admin:index")


def is_confirmed(request: HttpRequest) -> bool:
    return "confirmed" in request.POST


def confirmation(
    request: HttpRequest, question: str, *notes: str | Promise, button: str | Promise, **fields: Any
) -> TemplateResponse:
    """Asks, and posts the same request again with `confirmed` and these `fields`."""
    posted = request.POST.copy()
    posted.pop("csrfmiddlewaretoken", None)
    for name, value in fields.items():
        posted[name] = str(value)
    return page(
        request,
        "confirmation",
        title=question,
        notes=notes,
        button=button,
        posted=posted.lists(),
        back=fields.get("back") or way_back(request),
    )
