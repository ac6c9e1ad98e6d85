"""Setting up: the checklist's steps, and what staff need to take them."""

from io import BytesIO
from typing import Any

from django.conf import settings as django_settings
from django.http import FileResponse, HttpRequest

from mailqueue.admin import test_mail
from mailqueue.admin.pages import actor, button
from mailqueue.admin.site import site
from mailqueue.models import Kind, Mail, Settings, Shop, Tombstone
from mailqueue.permissions import CHANGE_SETTINGS
from mailqueue.queue import controls
from mailqueue.shop import plugin


def steps(settings: Settings, shop: Shop) -> dict[str, bool]:
    # Retention leaves a quiet shop's table empty, which does not make it a new installation.
    has_had_mail = Mail.objects.exclude(kind=Kind.TEST).exists() or Tombstone.objects.exists()
    return {
        "server": bool(settings.server_accepted_at),
        "caps": bool(settings.caps_saved_at),
        "plugin": bool(shop.synced_at),
        "mail": has_had_mail,
    }


def context(request: HttpRequest, shop: Shop) -> dict[str, Any]:
    """What the checklist and the settings page show only to those who may change settings."""
    if not request.user.has_perm(CHANGE_SETTINGS):
        return {}
    return {
        "test_form": test_mail.prefilled_form(request, shop),
        "service_url": service_url(request),
        "secret": django_settings.WEBHOOK_SECRETS[0],
    }


def service_url(request: HttpRequest) -> str:
    return django_settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


@button("keep-caps/", "keep_caps", CHANGE_SETTINGS)
def keep_caps(request: HttpRequest) -> None:
    controls.keep_caps(actor(request))


@site.page("plugin.zip", "plugin", CHANGE_SETTINGS)
def download_plugin(request: HttpRequest) -> FileResponse:
    return FileResponse(BytesIO(plugin.archive()), as_attachment=True, filename=plugin.FILE_NAME)
