"""The mail list, and a mail's page."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from mailqueue import status
from mailqueue.admin import body, export, filters, mail_actions
from mailqueue.admin.acting import page, require
from mailqueue.admin.lists import Everywhere, ListAdmin
from mailqueue.admin.search import search
from mailqueue.admin.site import site
from mailqueue.forecast import Forecast
from mailqueue.groups import READ_BODY, VIEW
from mailqueue.models import Mail, Settings, Shop


@admin.register(Mail, site=site)
class MailAdmin(ListAdmin):
    change_list_template = "mailqueue/mails.html"
    list_filter = [
        filters.StateFilter,
        filters.KindFilter,
        filters.SinceFilter,
        filters.UntilFilter,
        Everywhere,
    ]
    search_fields = ["subject"]
    search_help_text = _("Address, order number or subject")
    actions = [*mail_actions.FOR_THE_LIST, export.export]

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            path("export/", site.admin_view(self.export_view), name="export"),
            path("<int:pk>/change/", site.admin_view(mail_page), name="mailqueue_mail_change"),
        ]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        text = search_term.strip()
        return search(request, queryset, text) if text else queryset, False

    def page_context(self, rows: Sequence[Mail]) -> dict[str, Any]:
        prefetch_related_objects(rows, "recipients")
        titles, times = filters.kind_titles(), send_times(rows)
        return {
            "rows": [(mail, titles.get(mail.kind, mail.kind), times.get(mail.pk)) for mail in rows]
        }

    def export_view(self, request: HttpRequest) -> Any:
        require(request, VIEW)
        try:
            return export.export(self, request, self.get_changelist_instance(request).queryset)
        except IncorrectLookupParameters:
            return redirect("admin:mailqueue_mail_changelist")


def send_times(mails: Sequence[Mail]) -> dict[int, datetime]:
    """Nothing can be expected of a paused queue."""
    gate = status.read_gate()
    return {} if gate.paused_at else Forecast(gate, Settings.load()).send_times(mails)


def mail_page(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, VIEW)
    mail = get_object_or_404(Mail, pk=pk)
    may_read = request.user.has_perm(READ_BODY) and not mail.is_account
    response = page(
        request,
        "mail",
        title=mail.subject or _("(no subject)"),
        mail=mail,
        kind=filters.kind_titles().get(mail.kind, mail.kind),
        expected_at=send_times([mail]).get(pk),
        order_url=mail.order_id and Shop.load().order_url(mail.order_id),
        actions=mail_actions.open_to(mail),
        body=body.Body(mail) if may_read else None,
    )
    # The preview's frame may not be led to another site.
    response["Content-Security-Policy"] = "frame-src 'self'"
    return response
