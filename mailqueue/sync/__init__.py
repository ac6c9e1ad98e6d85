"""Answers the shop's heartbeat, whose fields docs/sync.md describes."""

from contextlib import suppress
from typing import Any

from mailqueue import clock, kinds, ledger, policy, privacy, restock
from mailqueue.sync import outcomes, pairing, report


def handle(data: dict[str, Any]) -> dict[str, Any]:
    told = report.read(data, clock.now())
    stock = restock.read_report(data.get("restock"))
    if not pairing.hear(told):
        return {"paired": False, "policy": policy.current() | {"mode": "disabled", "kinds": []}}

    kinds.register(told.kinds)
    ledger.record_direct(told.direct)
    for address in told.erase:
        # No mail can have been queued to what is not an address.
        with suppress(ValueError):
            privacy.erase(address, actor="WordPress")
    return {
        "paired": True,
        "policy": policy.current(),
        "outcomes": outcomes.of(told.awaited),
        "restock": restock.exchange(stock),
    }
