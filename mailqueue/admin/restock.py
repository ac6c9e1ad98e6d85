"""The stock changes that the listener found, with Run now and Retry."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from mailqueue import payload, restock, shop, wording
from mailqueue.admin import lists
from mailqueue.admin.acting import action, actor, confirmation, is_confirmed
from mailqueue.admin.site import site
from mailqueue.groups import OPERATE
from mailqueue.models import EventState, Listener, StockEvent
from mailqueue.templatetags.mailqueue import number

# The states wear the colours of the mail states that are like them.
BADGES = {EventState.CLAIMED: "sending", EventState.DELIVERED: "sent"}


class StateFilter(lists.ChoiceFilter):
    title = _("state")
    parameter_name = "state"
    options = EventState.choices


@admin.register(StockEvent, site=site)
class StockEventAdmin(lists.ListAdmin):
    change_list_template = "mailqueue/restock.html"
    list_filter = [StateFilter]
    list_select_related = ["notifier"]
    search_fields = ["product_id"]
    search_help_text = _("Product or variation number")
    actions = None

    def get_urls(self) -> list[URLPattern]:
        return [
            path("run-now/", site.admin_view(run_now), name="scan_stock"),
            path("retry/", site.admin_view(retry), name="retry_stock"),
            path("<int:pk>/retry/", site.admin_view(retry), name="retry_stock"),
            *super().get_urls(),
        ]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        if not (text := search_term.strip().removeprefix("#")):
            return queryset, False
        try:
            return queryset.filter(product_id=payload.clean_id("product", text)), False
        except payload.Malformed:
            return queryset.none(), False

    def page_context(self, rows: Sequence[StockEvent]) -> dict[str, Any]:
        links = {}
        with suppress(shop.Unreadable):
            links = shop.product_links({event.product_id for event in rows})
        retryable = StockEvent.objects.retryable()
        on_this_page = retryable.filter(pk__in=[event.pk for event in rows])
        counts = restock.counts()
        return {
            "rows": [
                (event, *links.get(event.product_id, ("", "")), badge(event.state))
                for event in rows
            ],
            "retryable": set(on_this_page.values_list("pk", flat=True)),
            "retryable_count": retryable.count(),
            "counts": [(state, badge(state), counts[state]) for state in EventState],
            "notifiers": restock.obstacles().items(),
            "problem": shop.problem(),
            "warnings": restock.warnings(),
            "scanned_at": Listener.load().scanned_at,
        }


def badge(state: str) -> str:
    return BADGES.get(EventState(state), state)


@action(OPERATE)
def run_now(request: HttpRequest) -> HttpResponse | None:
    if not is_confirmed(request):
        return confirmation(
            request,
            gettext("Check the stock now?"),
            _(
                "Every change is taken as final, and subscribers may be mailed within minutes. If"
                " an import is running, wait until it has ended."
            ),
            button=_("Run now"),
        )
    try:
        done = restock.run_now()
    except shop.Unreadable as error:
        messages.error(request, str(error))
    else:
        values = {"moves": number(done.moves), "events": number(done.events)}
        messages.success(request, wording.text("stock_recorded", values))
    return None


@action(OPERATE)
def retry(request: HttpRequest, pk: int | None = None) -> None:
    chosen = StockEvent.objects.all() if pk is None else StockEvent.objects.filter(pk=pk)
    count = restock.retry(chosen, actor(request))
    level = messages.SUCCESS if count else messages.WARNING
    text = wording.text("stock_events_retried", {"count": number(count)})
    messages.add_message(request, level, text)
