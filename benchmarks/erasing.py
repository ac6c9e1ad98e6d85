"""Erasing and exporting one customer of a filled installation, through each interface."""

import re
from collections.abc import Iterator

import requests

from benchmarks.bench import Contestant, median_ms
from tests.support.webhook import event

ROUNDS = 3


def times(ours: Contestant, browser: requests.Session) -> dict[str, float]:
    """Milliseconds. Each round takes another customer, who has three mails."""
    rows = ours.sql("SELECT email FROM mailqueue_customer WHERE id > 9 AND id MOD 30 = 1 LIMIT 30")
    people: Iterator[str] = (email for (email,) in rows)
    form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}

    def command() -> None:
        assert "Mails erased: 3." in ours.run("erase", next(people)).stdout

    def admin(expected: str, **more: str) -> None:
        page = browser.post(
            f"{ours.url}/admin/erase/",
            form | more | {"address": next(people)},
            allow_redirects=False,
        )
        assert re.search(expected, f"{page.status_code} {page.text}"), page.text

    def export() -> None:
        answer = ours.post(event("person.export", address=next(people))).json()
        assert len(answer["person"]["mails"]) == 3

    def eraser() -> None:
        assert ours.post(event("shop.sync", url="https://example.cz", erase=[next(people)])).ok
        assert not ours.sql("SELECT id FROM mailqueue_erasurerequest")

    actions = {
        "erase": command,
        "Erasing in the admin: the question": lambda: admin("has 3 mails"),
        "Erasing in the admin: confirmed": lambda: admin("^302", confirmed="yes", count="3"),
        "WordPress's export": export,
        "WordPress's eraser": eraser,
    }
    return {name: median_ms(action, ROUNDS) for name, action in actions.items()}
