"""The `restock` field of a sync, which docs/webhook.md describes."""

from typing import Any, Literal

from msgspec import Struct

from mailqueue import schema
from mailqueue.intake import kinds
from mailqueue.models import StockStatus
from mailqueue.schema import Id, Items
from mailqueue.shop.report import storable

TEXT_LENGTH = 500


class ActiveNotifier(Struct):
    id: str = ""
    title: str = ""
    kind: str | None = None
    moves: Items[str] = []
    declines: str = ""

    @property
    def key(self) -> str:
        return self.id[:64].lower()

    def fields(self) -> dict[str, Any]:
        """Values for its `Notifier`, cut to fit."""
        return {
            "title": self.title[:255],
            "kind": self.kind,
            "moves": [status.slug for status in StockStatus if status.slug in self.moves],
            "declines": self.declines[:TEXT_LENGTH],
        }


class HandoverResult(Struct):
    result: Literal["delivered", "announced", "superseded", "gone", "failed", "later"]
    claim: str = ""
    ids: Items[Id] = []
    error: str = ""


class RestockField(Struct):
    notifiers: Items[ActiveNotifier] = []
    results: Items[HandoverResult] = []


def read(data: Any) -> RestockField:
    field = schema.read(storable(data), RestockField, "restock")
    for notifier in field.notifiers:
        notifier.kind = kinds.clean_key(notifier.kind)
    return field
