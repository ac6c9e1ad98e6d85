"""Checks the whole of what a sync says, before any of it is acted on."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django import forms

from mailqueue import payload
from mailqueue.models import Shop
from mailqueue.payload import Malformed, clean_list, clean_text

MAX_DIRECT_RECIPIENTS = 10_000
MAX_SKEW = timedelta(days=1)


class Facts(forms.ModelForm):
    class Meta:
        model = Shop
        fields = [
            "url",
            "admin_url",
            "site_token",
            "table_prefix",
            "hpos",
            "time_zone",
            "from_address",
            "plugin_version",
            "php_version",
            "wordpress_version",
            "woocommerce_version",
            "outbox_waiting",
            "outbox_refused",
            "outbox_age_seconds",
        ]


@dataclass(slots=True)
class Report:
    at: datetime
    is_copy: bool
    # Values for the fields of `Shop`.
    facts: dict[str, Any]
    kinds: dict[str, str]
    direct: list[tuple[str, datetime, int]]
    awaited: list[str]
    erase: list[str]


def read(data: dict[str, Any], now: datetime) -> Report:
    skew = clean_time("now", data["now"]) - now if "now" in data else timedelta()
    if abs(skew) > MAX_SKEW:
        raise Malformed("now must be the present time")
    extra = {
        "clock_skew_seconds": round(skew.total_seconds()),
        "warnings": clean_list(data, "warnings", clean_text),
    }
    return Report(
        at=now,
        is_copy=bool(data.get("copy")),
        facts=clean_facts(data) | extra,
        kinds=clean_kinds(data.get("kinds") or {}),
        direct=clean_list(data, "direct", lambda item: clean_direct(item, skew)),
        awaited=clean_list(data, "awaited", payload.clean_uuid),
        erase=clean_list(data, "erase", clean_text),
    )


def clean_facts(data: dict[str, Any]) -> dict[str, Any]:
    form = Facts({name: clean_scalar(name, data.get(name)) for name in Facts.base_fields})
    for name, errors in form.errors.items():
        raise Malformed(f"{name}: {errors[0]}")
    return {name: getattr(form.instance, name) for name in form.fields}


def clean_scalar(name: str, value: Any) -> Any:
    if isinstance(value, dict | list):
        raise Malformed(f"{name} must be a single value")
    if value is None or value == "":
        return Shop._meta.get_field(name).get_default()  # type: ignore[union-attr]
    return clean_text(value) if isinstance(value, str) else value


def clean_time(name: str, value: Any) -> datetime:
    try:
        if moment := payload.clean_time(value):
            return moment
    except Malformed:
        pass
    raise Malformed(f"{name} must be a time with a zone, such as 2027-01-02T10:00:00Z")


def clean_kinds(titles: Any) -> dict[str, str]:
    if not isinstance(titles, dict) or not all(isinstance(title, str) for title in titles.values()):
        raise Malformed("kinds must be an object of titles by key")
    return {payload.clean_kind(key): clean_text(title) for key, title in titles.items()}


def clean_direct(item: Any, skew: timedelta) -> tuple[str, datetime, int]:
    """A direct mail, at its time by the service's clock."""
    count = item.get("recipients") if isinstance(item, dict) else None
    if type(count) is not int or count < 1:
        raise Malformed("each mail needs an id, sent_at and a number of recipients")
    sent_at = clean_time("sent_at", item.get("sent_at"))
    try:
        return payload.clean_uuid(item.get("id")), sent_at - skew, min(count, MAX_DIRECT_RECIPIENTS)
    except OverflowError:
        raise Malformed("sent_at is out of range") from None
