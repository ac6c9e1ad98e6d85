"""The mail list's filters."""

from collections.abc import Iterable
from datetime import date, datetime, time
from typing import Any

from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from mailqueue.admin.lists import ChoiceFilter
from mailqueue.models import Kind, State


def kind_titles() -> dict[str, str]:
    return {kind.key: str(kind) for kind in Kind.objects.all()}


class StateFilter(ChoiceFilter):
    title = _("state")
    parameter_name = "state"
    options = State.choices


class KindFilter(ChoiceFilter):
    title = _("kind")
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        return sorted(kind_titles().items(), key=lambda kind: kind[1].casefold())


class SinceFilter(ChoiceFilter):
    """By a day of the shop's calendar. `__date` would need MySQL's time-zone tables."""

    title = pgettext_lazy("date", "from day")
    parameter_name = "since"
    is_date = True
    lookup, time_of_day = "queued_at__gte", time.min

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if not (value := self.value()):
            return queryset
        try:
            local = datetime.combine(date.fromisoformat(value), self.time_of_day)
            edge = timezone.make_aware(local).astimezone(timezone.get_default_timezone())
        except (OverflowError, ValueError) as error:
            raise IncorrectLookupParameters(error) from None
        return queryset.filter(**{self.lookup: edge})


class UntilFilter(SinceFilter):
    title = pgettext_lazy("date", "to day")
    parameter_name = "until"
    lookup, time_of_day = "queued_at__lte", time.max
