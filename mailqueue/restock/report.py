"""Checks the `restock` field of a sync, which docs/restock.md describes."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from mailqueue import payload
from mailqueue.models import StockStatus
from mailqueue.payload import Malformed

MAX_ITEMS = 10_000
RESULTS = ["delivered", "announced", "superseded", "gone", "failed", "later"]
TEXT_LENGTH = 500


@dataclass(frozen=True)
class Report:
    # Values for the fields of each active `Notifier`, by its key.
    notifiers: dict[str, dict[str, Any]]
    # Event ids by claim token, result and error.
    results: dict[tuple[str, str, str], list[int]]


def read_report(data: Any) -> Report | None:
    """A shop without WooCommerce sends none."""
    if data is None:
        return None
    if not isinstance(data, dict):
        raise Malformed("restock must be an object")
    notifiers = {
        text(item, "id", 64).lower(): {
            "title": text(item, "title", 255),
            "kind": payload.clean_kind(item.get("kind")),
            "moves": [status.slug for status in StockStatus if status.slug in items(item, "moves")],
            "declines": text(item, "declines", TEXT_LENGTH),
        }
        for item in objects(data, "notifiers")
    }
    results: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for item in objects(data, "results"):
        if item.get("result") not in RESULTS:
            raise Malformed(f"restock: result must be one of {', '.join(RESULTS)}")
        outcome = text(item, "claim", 32), item["result"], text(item, "error", TEXT_LENGTH)
        results[outcome] += [payload.clean_id("restock: ids", key) for key in items(item, "ids")]
    return Report(notifiers, results)


def items(parent: dict[str, Any], name: str) -> list[Any]:
    value = parent.get(name, [])
    if not isinstance(value, list) or len(value) > MAX_ITEMS:
        raise Malformed(f"restock: {name} must be a list of at most {MAX_ITEMS} items")
    return value


def objects(parent: dict[str, Any], name: str) -> list[dict[str, Any]]:
    if not all(isinstance(item, dict) for item in items(parent, name)):
        raise Malformed(f"restock: {name} must hold objects")
    return items(parent, name)


def text(parent: dict[str, Any], name: str, length: int) -> str:
    value = parent.get(name, "")
    if not isinstance(value, str):
        raise Malformed(f"restock: {name} must be a string")
    # JSON can spell half of a surrogate pair, which no database takes.
    return value[:length].encode(errors="replace").decode()
