"""What the shop reports in a sync, which docs/webhook.md describes."""

import json
from datetime import datetime, timedelta
from typing import Annotated, Any
from uuid import UUID

from msgspec import Meta, Struct

from mailqueue import clock, schema
from mailqueue.intake import kinds
from mailqueue.schema import Items, Malformed, Time

MAX_DIRECT_RECIPIENTS = 10_000
MAX_SKEW = timedelta(days=1)

Short = Annotated[str, Meta(max_length=64)]
Count = Annotated[int, Meta(ge=0, lt=2**31)]
# These become links, and the prefix becomes part of SQL.
Url = Annotated[
    str, Meta(pattern=r"(?i)\Ahttps?://[^\s/]\S*\Z", max_length=255, description="a web address")
]
Prefix = Annotated[
    str, Meta(pattern=r"(?a)\A\w{1,64}\Z", description="letters, digits and underscores")
]


class Facts(Struct, kw_only=True):
    """Each is stored in the field of `Shop` that has its name."""

    url: Url
    admin_url: Url = ""
    site_token: Short = ""
    table_prefix: Prefix = ""
    hpos: bool = False
    time_zone: Short = ""
    from_address: Annotated[str, Meta(max_length=255)] = ""
    plugin_version: Short = ""
    php_version: Short = ""
    wordpress_version: Short = ""
    woocommerce_version: Short = ""
    outbox_waiting: Count = 0
    outbox_refused: Count = 0
    outbox_age_seconds: Count = 0
    direct_failures: Count = 0
    warnings: Items[str] = []


class DirectMail(Struct):
    id: UUID
    sent_at: Time
    recipients: Annotated[int, Meta(ge=1, description="a number from 1")]


class Report(Facts, kw_only=True):
    copy: bool = False
    may_be_first: bool = False
    now: Time = ""
    kinds: dict[str, str] = {}
    direct: Items[DirectMail] = []
    awaited: Items[UUID] = []
    wants_news: bool = False
    wants_briefing: bool = False
    heard_through: Annotated[int, Meta(ge=0, lt=2**62)] | None = None
    erase: Items[str] = []

    def facts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Facts.__struct_fields__}

    def clock_skew(self, now: datetime) -> timedelta:
        skew = schema.time("now", self.now) - now if self.now else timedelta()
        if abs(skew) > MAX_SKEW:
            raise Malformed("now must be the present time")
        return skew

    def kind_titles(self) -> dict[str, str]:
        return {kinds.clean_key(key): title for key, title in self.kinds.items()}

    def direct_mail(self, skew: timedelta) -> list[tuple[str, datetime, int]]:
        """Each one's id, its time by the service's clock, and its recipients."""
        return [
            (
                str(mail.id),
                clock.from_system(schema.time("direct: sent_at", mail.sent_at) - skew),
                min(mail.recipients, MAX_DIRECT_RECIPIENTS),
            )
            for mail in self.direct
        ]


def read(data: dict[str, Any]) -> Report:
    # PHP writes an empty object as [], and an unset option as "" or null.
    given = {name: value for name, value in data.items() if value not in (None, "", [])}
    return schema.read(storable(given), Report)


def storable(data: Any) -> Any:
    """JSON can spell half of a surrogate pair, which no database takes."""
    return json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
