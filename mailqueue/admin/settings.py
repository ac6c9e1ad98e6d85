"""The one settings page."""

from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _

from mailqueue import alerts, tasks
from mailqueue.admin import setup
from mailqueue.admin.acting import actor, page, require
from mailqueue.admin.presets import PRESETS
from mailqueue.admin.settings_forms import KindsForm, NotifiersForm, SettingsForm
from mailqueue.admin.site import site
from mailqueue.groups import CHANGE_SETTINGS
from mailqueue.models import Mail, Settings, Shop


@admin.register(Settings, site=site)
class SettingsAdmin(admin.ModelAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            path("", site.admin_view(self.changelist_view), name="mailqueue_settings_changelist"),
            path("mode/", site.admin_view(self.mode_view), name="mode"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        data = request.POST if request.method == "POST" else None
        if data is not None or not self.has_view_permission(request):
            require(request, CHANGE_SETTINGS)
        forms: dict[str, Any] = {
            "form": SettingsForm(data, instance=Settings.load()),
            "kinds": KindsForm(data),
            "notifiers": NotifiersForm(data),
        }
        if data is not None:
            if all(form.is_valid() for form in forms.values()):
                for form in forms.values():
                    form.apply(actor(request))
                tasks.wake()
                messages.success(request, _("The settings were saved."))
                return redirect(request.path)
            messages.error(request, _("Nothing was saved. Correct the marked values."))
        shop = Shop.load()
        return page(
            request,
            "settings",
            title=_("Settings"),
            presets=PRESETS.items(),
            shop=shop,
            has_alerts=alerts.is_configured(),
            **forms | mode() | setup.context(request, shop),
        )

    def mode_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            require(request, CHANGE_SETTINGS)
        return page(request, "settings/mode", **mode())


def mode() -> dict[str, Any]:
    # The template calls the count only while draining.
    return {"mode": Settings.load().mode, "count_waiting": Mail.objects.waiting().count}
