"""The stock changes that the listener found, with Run now and Retry."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from unicodedata import normalize

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from mailqueue import schema, texts
from mailqueue.admin import lists
from mailqueue.admin.pages import actor, button, confirmation, is_confirmed, report_count
from mailqueue.admin.site import site
from mailqueue.formats import number, when
from mailqueue.models import EventState, Listener, StockEvent
from mailqueue.monitoring.problems import of_restock
from mailqueue.monitoring.status import Status
from mailqueue.permissions import OPERATE
from mailqueue.restock import listener, notifiers
from mailqueue.shop import products, tables

# The states wear the colours of the mail states that are like them.
TONES = {EventState.CLAIMED: "sending", EventState.DELIVERED: "sent"}


class StateFilter(lists.ChoiceFilter):
    title = _("state")
    parameter_name = "state"
    options = EventState.choices


@admin.register(StockEvent, site=site)
class StockEventAdmin(lists.ListAdmin):
    change_list_template = "mailqueue/restock.html"
    list_display = ["headline", "change", "state_badge", "recorded"]
    list_filter = [StateFilter]
    list_select_related = ["notifier"]
    search_fields = ["product_id"]
    search_help_text = _("Product name or number")
    actions = None

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        if not (text := search_term.strip().removeprefix("#")):
            return queryset, False
        ids = []
        with suppress(schema.Malformed):
            ids.append(schema.number(text))
        if not search_term.strip().startswith("#"):
            # The page says why the shop's tables cannot be read.
            with suppress(tables.Unreadable):
                ids += products.named(normalize("NFC", text).split()[: lists.MAX_WORDS])
        return queryset.filter(product_id__in=ids), False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        counts, status = StockEvent.objects.counts(), Status()
        overview = {
            "retryable_count": StockEvent.objects.retryable().count(),
            "counts": [(state, tone(state), counts[state]) for state in EventState],
            "notifiers": notifiers.obstacles().items(),
            "unreadable": tables.why_unreadable(),
            "problems": list(of_restock.find(status)),
            "paused_at": status.queue.paused_at,
            "scanned_at": Listener.load().scanned_at,
        }
        return super().changelist_view(request, overview)

    def get_list_display(self, request: HttpRequest) -> Any:
        may_retry = self.has_operate_permission(request)
        return [*self.list_display, "retry_button"] if may_retry else self.list_display

    def prepare(self, rows: Sequence[Any]) -> None:
        links = {}
        with suppress(tables.Unreadable):
            links = products.product_links({event.product_id for event in rows})
        retryable = set(StockEvent.objects.retryable().filter(pk__in=[event.pk for event in rows]))
        for event in rows:
            event.product, event.url = links.get(event.product_id, ("", ""))
            event.is_retryable = event in retryable

    @admin.display(description=_("Product"))
    def headline(self, event: Any) -> str:
        name = f"{event.product} #{event.product_id}"
        link = format_html('<a href="{}">{}</a>', event.url, name) if event.url else name
        return lists.with_note(link, event.notifier)

    @admin.display(description=_("Stock"))
    def change(self, event: StockEvent) -> str:
        return f"{event.get_old_display()} → {event.get_new_display()}"

    @admin.display(description=_("State"))
    def state_badge(self, event: StockEvent) -> str:
        state = lists.badge(tone(event.state), event.get_state_display())
        return lists.with_note(state, event.reason_text)

    @admin.display(description=_("Recorded"))
    def recorded(self, event: StockEvent) -> str:
        return when(event.recorded_at)

    @admin.display(description="")
    def retry_button(self, event: Any) -> str:
        html = '<button class="button plain" form="act" formaction="{}">{}</button>'
        url = reverse("admin:retry_stock", args=[event.pk])
        return format_html(html, url, _("Retry")) if event.is_retryable else ""


def tone(state: str) -> str:
    return TONES.get(EventState(state), state)


@button("mailqueue/stockevent/run-now/", "scan_stock", OPERATE)
def run_now(request: HttpRequest) -> HttpResponse | None:
    if not is_confirmed(request):
        note = _(
            "Every change is taken as final, and subscribers may be mailed within minutes. If an"
            " import is running, wait until it has ended."
        )
        return confirmation(request, _("Check the stock now?"), note, button=_("Run now"))
    try:
        done = listener.run_now()
    except tables.Unreadable as error:
        messages.error(request, str(error))
    else:
        values = {"moves": number(done.moves), "events": number(done.events)}
        messages.success(request, texts.text("stock_recorded", values))
    return None


@button("mailqueue/stockevent/<int:pk>/retry/", "retry_stock", OPERATE)
@button("mailqueue/stockevent/retry/", "retry_stock", OPERATE)
def retry(request: HttpRequest, pk: int | None = None) -> None:
    chosen = StockEvent.objects.all() if pk is None else StockEvent.objects.filter(pk=pk)
    report_count(request, "stock_events_retried", listener.retry(chosen, actor(request)))
