"""Checks the `restock` field of a sync, which docs/restock.md describes."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Any

from mailqueue import payload
from mailqueue.models import StockStatus
from mailqueue.payload import Malformed, clean_list, clean_text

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
    try:
        return clean_report(clean_object(data, "it"))
    except Malformed as error:
        raise Malformed(f"restock: {error}") from None


def clean_report(data: dict[str, Any]) -> Report:
    notifiers = {
        text(item, "id", 64).lower(): {
            "title": text(item, "title", 255),
            "kind": payload.clean_kind(item.get("kind")),
            "moves": [
                status.slug
                for status in StockStatus
                if status.slug in clean_list(item, "moves", clean_text)
            ],
            "declines": text(item, "declines", TEXT_LENGTH),
        }
        for item in clean_list(data, "notifiers", clean_object)
    }
    results: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for item in clean_list(data, "results", clean_object):
        if item.get("result") not in RESULTS:
            raise Malformed(f"result must be one of {', '.join(RESULTS)}")
        outcome = text(item, "claim", 32), item["result"], text(item, "error", TEXT_LENGTH)
        results[outcome] += clean_list(item, "ids", partial(payload.clean_id, "each"))
    return Report(notifiers, results)


def clean_object(value: Any, name: str = "each") -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Malformed(f"{name} must be an object")
    return value


def text(parent: dict[str, Any], name: str, length: int) -> str:
    return clean_text(parent.get(name, ""), name)[:length]
