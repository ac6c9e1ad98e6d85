"""The settings page, and its buttons for alerts and pairing."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext as _

from mailqueue import tasks, texts
from mailqueue.admin import setup
from mailqueue.admin.pages import actor, button, confirmation, is_confirmed, page
from mailqueue.admin.settings_forms import NotifierForms, SettingsForm
from mailqueue.admin.site import site
from mailqueue.formats import readable
from mailqueue.models import Notifier, Settings, Shop
from mailqueue.monitoring import channels
from mailqueue.monitoring.status import Status
from mailqueue.permissions import CHANGE_SETTINGS, VIEW_SETTINGS
from mailqueue.shop import pairing


@admin.register(Settings, site=site)
class SettingsAdmin(admin.ModelAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [url for url in super().get_urls() if str(url.name).endswith("_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        data = request.POST if request.method == "POST" else None
        if not (self.has_view_permission if data is None else self.has_change_permission)(request):
            raise PermissionDenied
        shop = Shop.load()
        form = SettingsForm(data, instance=Settings.load())
        notifiers = NotifierForms(data, queryset=Notifier.objects.filter(active=True))
        if data is not None:
            if all([form.is_valid(), notifiers.is_valid()]):
                for valid in [form, *notifiers]:
                    valid.apply(actor(request))
                tasks.wake()
                messages.success(request, _("The settings were saved."))
                return redirect(request.path)
            messages.error(request, _("Nothing was saved. Correct the marked values."))
        context: dict[str, Any] = {"form": form, "notifiers": notifiers, "shop": shop}
        context |= {"has_alerts": bool(channels.urls())}
        context |= setup.context(request, shop)
        return page(request, "settings", title=_("Settings"), status=Status(), **context)


@site.page("mailqueue/settings/mode/", "mode", VIEW_SETTINGS)
def mode(request: HttpRequest) -> HttpResponse:
    return page(request, "settings/mode", status=Status())


@button("test-alert/", "test_alert", CHANGE_SETTINGS)
def test_alert(request: HttpRequest) -> None:
    deliveries = channels.test()
    for delivery in deliveries:
        level = messages.SUCCESS if delivery.is_sent else messages.ERROR
        messages.add_message(request, level, str(delivery))
    if not deliveries:
        messages.error(request, _("The test alert could not be sent. Check MAILQUEUE_ALERT_URLS."))


@button("pair/", "pair", CHANGE_SETTINGS)
def pair(request: HttpRequest) -> HttpResponse | None:
    url = Shop.load().stranger_url
    if not url:
        return None
    # Another site may have called since the question was asked.
    if not is_confirmed(request) or request.POST.get("url") != url:
        question = _("Has the shop moved to %(url)s?") % {"url": url}
        note = _(
            "Do not pair a staging copy: its mail would reach real customers, and the real shop"
            " would stop using the queue."
        )
        return confirmation(request, question, note, button=_("Pair with this address"), url=url)
    pairing.pair(url, actor(request))
    messages.success(request, texts.text("paired", {"url": readable(url)}))
    return None
