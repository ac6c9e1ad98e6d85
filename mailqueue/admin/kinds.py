"""The kinds of mail: how each is handled, at what priority and by which account."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from mailqueue import tasks
from mailqueue.admin.forms import ChangesForm
from mailqueue.admin.lists import ListAdmin, with_note
from mailqueue.admin.pages import actor
from mailqueue.admin.site import site
from mailqueue.intake import kinds
from mailqueue.models import Account, Kind
from mailqueue.permissions import CHANGE_SETTINGS, VIEW_SETTINGS

# WooCommerce's kinds, then those of each of `Kind.ORIGINS`.
GROUPS = ["WooCommerce", "WordPress", _("Plugins"), _("Themes")]
GROUP = Case(
    *(When(key__startswith=origin, then=n) for n, origin in enumerate(Kind.ORIGINS, 1)), default=0
)


def other_accounts() -> QuerySet[Account]:
    return Account.objects.exclude(name=Account.MAIN)


class KindForm(ChangesForm, forms.ModelForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():
            field.widget.attrs["aria-label"] = f"{self.instance}: {field.label}"


@admin.register(Kind, site=site)
class KindAdmin(ListAdmin):
    change_list_template = "mailqueue/kinds.html"
    list_display = ["origin", "name", "handling", "priority", "account"]
    list_editable = ["handling", "priority", "account"]
    list_per_page = 200
    ordering = ["title", "key"]
    actions = None

    @admin.display(description=_("origin"))
    def origin(self, kind: Any) -> str:
        return str(getattr(kind, "heading", ""))

    @admin.display(description=_("kind"))
    def name(self, kind: Kind) -> str:
        return with_note(kind, kind.key)

    def prepare(self, rows: Sequence[Any]) -> None:
        for group, members in groupby(rows, lambda kind: kind.group):
            next(members).heading = GROUPS[group]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return Kind.objects.exclude(key=Kind.TEST).annotate(group=GROUP)

    def get_ordering(self, request: HttpRequest) -> list[str]:
        return ["group", *self.ordering]

    def get_list_display(self, request: HttpRequest) -> Any:
        return self.list_display if other_accounts().exists() else self.list_display[:-1]

    def get_changelist_form(self, request: HttpRequest, **kwargs: Any) -> Any:
        # A field that is not on the page would be saved as empty.
        hidden = [] if other_accounts().exists() else ["account"]
        return super().get_changelist_form(request, form=KindForm, exclude=hidden, **kwargs)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name != "account":
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        field = db_field.formfield(queryset=other_accounts(), empty_label=Account.MAIN)
        # A plain select, whose choices are read once and not for each row.
        field.choices = list(field.choices)
        return field

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(VIEW_SETTINGS) or self.has_change_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(CHANGE_SETTINGS)

    def save_model(self, request: HttpRequest, obj: Kind, form: Any, change: bool) -> None:
        kinds.change(obj, form.changes, actor(request))
        tasks.wake()
