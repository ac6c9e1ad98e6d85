"""Our own admin site, so that django-q2's pages, which schedule any function, are not on it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from mailqueue.models import Shop

# Other tabs go between the mails and these.
LAST_TABS = ["logentry", "settings", "user"]


class Site(admin.AdminSite):
    site_header = site_title = _("Mail queue")
    site_url = None
    enable_nav_sidebar = False

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def in_shop_time(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            with timezone.override(Shop.load().tzinfo):
                response: HttpResponse = view(request, *args, **kwargs)
                return response.render() if isinstance(response, TemplateResponse) else response

        return super().admin_view(in_shop_time, cacheable)

    def get_urls(self) -> list[URLResolver | URLPattern]:
        # The views need the site for their context, so they are imported after it.
        from mailqueue.admin.urls import urlpatterns

        return [*urlpatterns, *super().get_urls()]

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context = super().each_context(request)
        models = [model for app in context["available_apps"] for model in app["models"]]
        home = reverse("admin:index")
        tabs = [(_("Dashboard"), home, request.path == home)]
        for model in sorted(models, key=place):
            name = _("Staff") if model["object_name"] == "User" else model["name"]
            url = model["admin_url"]
            tabs.append((name, url, request.path.startswith(url)))
        return context | {"tabs": tabs}


def place(model: dict[str, Any]) -> int:
    name = model["object_name"].lower()
    return LAST_TABS.index(name) if name in LAST_TABS else -1 - (name == "mail")


site = Site()
site.disable_action("delete_selected")
