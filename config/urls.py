"""Every address that the service answers."""

from django.urls import include, path
from django.views.generic import RedirectView

from mailqueue.views import monitoring, webhook

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", include("mailqueue.admin.urls")),
    path("i18n/", include("django.conf.urls.i18n")),
    path("webhook/", webhook.receive, name="webhook"),
    path("events/", include("mailqueue.views.provider_events")),
    path("healthz", monitoring.healthz),
    path("metrics", monitoring.metrics),
]
