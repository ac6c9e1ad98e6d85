"""The mail list, and a mail's page."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_list_or_404
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from mailqueue.admin import action_table, body, export, filters, mail_actions, readdressing
from mailqueue.admin.lists import Everywhere, ListAdmin, with_note
from mailqueue.admin.outlook import outlooks
from mailqueue.admin.pages import page
from mailqueue.admin.search import search
from mailqueue.admin.search_terms import NUMBER
from mailqueue.admin.site import site
from mailqueue.formats import readable, when
from mailqueue.models import Account, Mail, Recipient, Shop, TimelineEntry
from mailqueue.models.search import Customer
from mailqueue.permissions import READ_BODY, VIEW


@admin.register(Mail, site=site)
class MailAdmin(ListAdmin):
    change_list_template = "mailqueue/mails.html"
    list_display = ["headline", "to", "order", "state_badge", "queued"]
    list_filter = [*filters.FILTERS, Everywhere]
    search_fields = ["subject"]
    search_help_text = _("Name, address, order number or subject")
    actions = [*mail_actions.FOR_THE_LIST, export.export]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        text = search_term.strip()
        return search(request, queryset, text) if text else queryset, False

    def response_action(self, request: HttpRequest, queryset: QuerySet) -> Any:
        """With every page selected, selection.js names the rows that were then unticked."""
        unticked = filter(NUMBER.fullmatch, request.POST.getlist("unticked"))
        return super().response_action(request, queryset.exclude(pk__in=list(unticked)))

    def prepare(self, rows: Sequence[Any]) -> None:
        prefetch_related_objects(rows, "recipients")
        titles, expected = filters.kind_titles(), outlooks(rows)
        for mail in rows:
            mail.kind_title, mail.outlook = titles.get(mail.kind, mail.kind), expected.get(mail.pk)

    @admin.display(description=_("Subject"))
    def headline(self, mail: Any) -> str:
        url = reverse("admin:mailqueue_mail_change", args=[mail.pk])
        link = format_html('<a href="{}">{}</a>', url, mail.subject or _("(no subject)"))
        return with_note(link, mail.kind_title)

    @admin.display(description=_("To"))
    def to(self, mail: Mail) -> str:
        first, *others = mail.recipients.all()
        return readable(f"{first} +{len(others)}" if others else first)

    @admin.display(description=_("Order"))
    def order(self, mail: Mail) -> str:
        return f"#{mail.order_id}" if mail.order_id else ""

    @admin.display(description=_("State"))
    def state_badge(self, mail: Mail) -> str:
        return render_to_string("mailqueue/mail/state.html", {"mail": mail})

    @admin.display(description=_("Queued"))
    def queued(self, mail: Mail) -> str:
        return when(mail.queued_at)


@site.page("mailqueue/mail/<int:pk>/change/", "mailqueue_mail_change", VIEW)
def mail_page(request: HttpRequest, pk: int) -> HttpResponse:
    # A sender may finish the mail meanwhile. One statement reads it with its recipients, so that
    # they agree, and the timeline is read before them, so that it tells of nothing later.
    timeline = list(TimelineEntry.objects.filter(mail=pk))
    recipients = get_list_or_404(Recipient.objects.select_related("mail"), mail=pk)
    mail = recipients[0].mail
    accounts = Account.objects.in_bulk()
    may_read = request.user.has_perm(READ_BODY) and not mail.has_login_link
    response = page(
        request,
        "mail",
        title=mail.subject or _("(no subject)"),
        mail=mail,
        recipients=recipients,
        timeline=timeline,
        kind=filters.kind_titles().get(mail.kind, mail.kind),
        outlook=outlooks([mail]).get(pk, ""),
        order_url=mail.order_id and Shop.load().order_url(mail.order_id),
        actions=action_table.open_to(mail),
        may_go_elsewhere=readdressing.is_offered(request, mail),
        customer=Customer.objects.filter(mail=mail).first(),
        account=accounts.get(mail.account_id) if len(accounts) > 1 else None,
        body=body.Body(mail) if may_read else None,
    )
    # The preview's frame may not be led to another site.
    response["Content-Security-Policy"] = "frame-src 'self'"
    return response
