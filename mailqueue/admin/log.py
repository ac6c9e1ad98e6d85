"""The log, and clearing it."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from mailqueue import texts
from mailqueue.admin import lists, log_lines, search
from mailqueue.admin.filters import kind_titles
from mailqueue.admin.pages import actor, button, confirmation, is_confirmed, way_back
from mailqueue.admin.site import site
from mailqueue.formats import counted, moment
from mailqueue.models import Level, LogEntry, Mail, Settings
from mailqueue.permissions import CLEAR_LOG
from mailqueue.queue import controls


def shown_levels() -> list[Level]:
    debug = Settings.load().debug
    return [level for level in Level if debug or level != Level.DEBUG]


class LevelFilter(lists.ChoiceFilter):
    title = _("level")
    parameter_name = "level"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[Any, Any]]:
        return [(level.value, level.label) for level in shown_levels()]


@admin.register(LogEntry, site=site)
class LogAdmin(lists.ListAdmin):
    change_list_template = "mailqueue/log.html"
    list_display = ["time", "level_badge", "headline", "who", "link"]
    list_filter = [LevelFilter, lists.Everywhere]
    search_fields = ["reply"]
    search_help_text = _("Words, address or order number")
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).filter(level__in=shown_levels())

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        if not (text := search_term.strip()):
            return queryset, False
        mails = search.indexed(Mail.objects.all(), text)
        if mails is not None and (about := queryset.filter(mail__in=mails)).exists():
            return about, False
        keys = log_lines.keys_with(text, lists.newest(request, queryset))
        return queryset.filter(search.among(search.newest(request, keys))), False

    def prepare(self, rows: Sequence[Any]) -> None:
        titles = kind_titles()
        for entry in rows:
            entry.text = log_lines.in_words(entry.code, entry.values, titles)

    @admin.display(description=_("Time"))
    def time(self, entry: LogEntry) -> str:
        return moment(entry.at)

    @admin.display(description=_("Level"))
    def level_badge(self, entry: LogEntry) -> str:
        return lists.badge(f"level-{entry.level}", entry.get_level_display())

    @admin.display(description=_("What happened"))
    def headline(self, entry: Any) -> str:
        reply = format_html("<samp>{}</samp>", entry.reply) if entry.reply else ""
        return format_html("{}{}", entry.text, reply)

    @admin.display(description=_("Who"))
    def who(self, entry: LogEntry) -> str:
        return entry.actor

    @admin.display(description=_("Mail"))
    def link(self, entry: LogEntry) -> str:
        if not entry.mail_id:
            return ""
        url = reverse("admin:mailqueue_mail_change", args=[entry.mail_id])
        return format_html('<a href="{}">{}</a>', url, _("Open the mail"))


@button("clear-log/", "clear_log", CLEAR_LOG)
def clear(request: HttpRequest) -> HttpResponse | None:
    if is_confirmed(request):
        controls.clear_log(actor(request))
        messages.success(request, texts.text("log_cleared"))
        return None
    count = LogEntry.objects.filter(level__in=shown_levels()).count()
    question = ngettext(
        "Delete %(count)s line from the log?", "Delete %(count)s lines from the log?", count
    )
    notes: list[Any] = [_("This cannot be undone. Mails and their timelines stay.")]
    if "?" in way_back(request):
        notes.append(_("That is the whole log, not only the lines that you have found."))
    if hidden := LogEntry.objects.exclude(level__in=shown_levels()).count():
        text = _("Debug lines, which are hidden now, are deleted too: %(count)s.")
        notes.append(text % counted(hidden))
    return confirmation(request, question % counted(count), *notes, button=_("Clear the log"))
