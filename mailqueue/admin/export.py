"""The mail list as CSV, a batch at a time, in which a cell stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils import timezone, translation
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from mailqueue import database, texts
from mailqueue.admin.filters import kind_titles
from mailqueue.admin.site import site
from mailqueue.formats import readable
from mailqueue.models import Mail, Recipient, State, TimelineEntry
from mailqueue.permissions import VIEW

FORMULA = re.compile(r"""^[\s"]*(?=[=+\-@＝＋－＠])""")
# A spreadsheet that expects another separator begins a cell after that one too. Prices and phone
# numbers have signs there, so a sign counts only if a function or a program is called after it.
INNER_FORMULA = re.compile(
    r"""[,;\t\r\n][\s"]*(?=[=＝]|[+\-@＋－＠].*(?:[A-Za-z0-9]\(|\|.*!))""", re.DOTALL
)
FIELDS = [
    "uuid",
    "queued_at",
    "finished_at",
    "state",
    "kind",
    "order_id",
    "subject",
    "reason",
    "reply",
]


@admin.action(description=_("Export as CSV"), permissions=["view"])
def export(model_admin: Any, request: HttpRequest, mails: QuerySet) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        pieces(mails, translation.get_language(), timezone.get_current_timezone()),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="mails.csv"'},
    )


@site.page("mailqueue/mail/export/", "export", VIEW)
def export_all(request: HttpRequest) -> Any:
    """All that the list's search and filters match."""
    model_admin = site.get_model_admin(Mail)
    try:
        return export(model_admin, request, model_admin.get_changelist_instance(request).queryset)
    except IncorrectLookupParameters:
        return redirect("admin:mailqueue_mail_changelist")


def pieces(mails: QuerySet, language: str, zone: tzinfo) -> Iterator[str]:
    """Runs after the view has returned, so it brings the view's language and zone along."""
    with translation.override(language):
        names = [Mail._meta.get_field(name).verbose_name for name in FIELDS]  # type: ignore[union-attr]
        # Without this mark Excel does not read UTF-8.
        heading = "\ufeff" + as_csv([[capfirst(name) for name in [*names, _("recipients")]]])
    yield heading
    for batch in database.batches(mails):
        with translation.override(language):
            piece = as_csv(rows(batch, zone))
        yield piece


def rows(batch: list[int], zone: tzinfo) -> Iterator[list[Any]]:
    titles, states = kind_titles(), {state.value: str(state.label) for state in State}
    recipients: dict[int, list[str]] = {pk: [] for pk in batch}
    for pk, address in Recipient.objects.filter(mail__in=batch).values_list("mail", "address"):
        recipients[pk].append(address)
    # A mail's row keeps only a refusal or a bounce.
    acceptances = dict(
        TimelineEntry.objects.filter(mail__in=batch, code="sent").values_list("mail", "reply")
    )
    for mail in Mail.objects.filter(pk__in=batch).order_by("pk").values("pk", *FIELDS):
        mail |= {
            "queued_at": stamp(mail["queued_at"], zone),
            "finished_at": stamp(mail["finished_at"], zone),
            "state": states[mail["state"]],
            "kind": titles.get(mail["kind"], mail["kind"]),
            "reason": texts.text(mail["reason"]),
            "reply": mail["reply"] or acceptances.get(mail["pk"]),
        }
        yield [*(mail[name] for name in FIELDS), readable(", ".join(recipients[mail["pk"]]))]


def stamp(moment: datetime | None, zone: tzinfo) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M:%S}" if moment else ""


def as_csv(lines: Iterable[list[Any]]) -> str:
    buffer = io.StringIO()
    # Translators: the separator that spreadsheets expect in this language.
    separator = pgettext("CSV separator", ",")
    csv.writer(buffer, delimiter=separator).writerows(map(as_text, line) for line in lines)
    return buffer.getvalue()


def as_text(cell: Any) -> str:
    text = "" if cell is None else str(cell)
    return INNER_FORMULA.sub(r"\g<0>'", FORMULA.sub(r"\g<0>'", text))
