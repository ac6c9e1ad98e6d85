"""Every interface on a small and on a very large queue."""

import contextlib
import hashlib
import statistics
import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from urllib.parse import quote

import requests

from benchmarks import erasing, mails
from benchmarks.bench import Contestant, installed, median_ms, report
from benchmarks.filling import fill
from tests.support.database_server import DatabaseServer
from tests.support.mail_server import MailServer
from tests.support.webhook import event

MAILS, LOG = "/admin/mailqueue/mail/", "/admin/mailqueue/logentry/"
DAY = f"{datetime.now(UTC) - timedelta(days=3):%Y-%m-%d}"
SEARCHES = {
    "a customer's address": "c4ca4238a0b9@example.cz",
    "the owner's, on a third of all mail": "owner@example.cz",
    "two addresses": "c4ca4238a0b9@example.cz, c81e728d9d4c@example.cz",
    "part of one address": "ca4238a0",
    "part of every address": "@example",
    "a full name": "Jana Přikrylová",
    "a surname, on 0.25%": "prikrylova",
    "a first name, on 7%": "Jana",
    "an order": "#123",
    "five orders": "č. 101, 102, 203, 204, 305",
    "a word of no subject": "faktura",
    "a word of every subject": "objednavka",
    "a Message-ID": f"{hashlib.md5(b'-500').hexdigest()}@example.cz",
    "a queue id": f"1{hashlib.md5(b'500.5').hexdigest()[:15]}",
}
PAGES = {
    "Dashboard": "/admin/",
    "Live counts": "/admin/live/",
    "List": MAILS,
    "List, second page": f"{MAILS}?p=2",
    "Filter: waiting": f"{MAILS}?state=pending",
    "Filter: failed": f"{MAILS}?state=failed",
    "Filter: a rare kind": f"{MAILS}?kind=customer_note",
    "Filter: sent, one kind, one day": f"{MAILS}?state=sent&kind=new_order&since={DAY}&until={DAY}",
    **{f"Search: {name}": f"{MAILS}?q={quote(text)}" for name, text in SEARCHES.items()},
    "A mail's page": f"{MAILS}990/change/",
    "Log": LOG,
    "Log: errors": f"{LOG}?level=40",
    "Stock changes": "/admin/mailqueue/stockevent/",
    "Settings": "/admin/mailqueue/settings/",
    "/healthz": "/healthz",
    "/metrics": "/metrics",
}
COMMANDS = [
    "status",
    "configure",
    "doctor",
    "watch",
    "pause",
    "resume",
    "reap",
    "sweep",
    "cancel --order=320",
    "retry --order=320",
    "testmail shop@example.cz eva@example.cz",
    "restock --status",
    "plugin",
]
ACTIONS = {
    "send_again": "state=sent&kind=customer_note",
    "retry": "state=failed",
    "send_next": "state=pending",
    "cancel": "state=pending",
}


@contextlib.contextmanager
def filled(
    server: DatabaseServer, sink: MailServer, ended: int, waiting: int
) -> Iterator[Contestant]:
    with installed(server, smtp_port=sink.port, DJANGO_SUPERUSER_PASSWORD="benchmark") as ours:
        ours.run("createsuperuser", "--noinput", "--username=eva", "--email=eva@example.cz")
        ours.run("configure", "--per-day=200000")
        ours.serve("--no-workers")
        fill(ours, ended, waiting)
        yield ours


def logged_in(ours: Contestant) -> requests.Session:
    browser = requests.Session()
    browser.get(f"{ours.url}/admin/login/")
    form = {"username": "eva", "password": "benchmark"}
    browser.post(
        f"{ours.url}/admin/login/", form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    )
    browser.headers["Authorization"] = (
        "Bearer " + (ours.folder / "data/metrics-token").read_text().strip()
    )
    return browser


def page(ours: Contestant, path: str) -> Callable[[], None]:
    browser = logged_in(ours)

    def get() -> None:
        status = browser.get(ours.url + path, allow_redirects=False).status_code
        assert status == 200 or path == "/healthz", (path, status)

    return get


def sync(ours: Contestant) -> Callable[[], None]:
    """A busy shop's: 2,000 awaited ids, and 100 direct mails from the last minute."""
    awaited = [key for (key,) in ours.sql("SELECT uuid FROM mailqueue_mail LIMIT 2000")]

    def post() -> None:
        times = [datetime.now(UTC) - timedelta(seconds=n / 2) for n in range(100)]
        direct = [
            {"id": str(uuid.uuid4()), "sent_at": at.isoformat(), "recipients": 1} for at in times
        ]
        data = {"url": "https://example.cz", "awaited": awaited, "direct": direct}
        assert ours.post(event("shop.sync", **data)).ok

    return post


def action_ms(ours: Contestant, name: str, query: str) -> float:
    """Staff's "select all", confirmed."""
    browser = logged_in(ours)
    form = {
        "action": name,
        "index": 0,
        "select_across": 1,
        "_selected_action": 1,
        "confirmed": "yes",
    }
    form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
    return median_ms(lambda: browser.post(ours.url + MAILS + query, form, allow_redirects=False), 1)


def enqueue_ms(ours: Contestant, count: int) -> float:
    files = [ours.folder / f"{n}.eml" for n in range(count)]
    for file in files:
        file.write_bytes(mails.mime(mails.order()))
    return median_ms(lambda: ours.run("enqueue", *files), 1)


def send_ms(ours: Contestant, sink: MailServer) -> float:
    ours.post_all([mails.order() for _ in range(300)])
    ours.sql("UPDATE mailqueue_mail SET priority = 1 ORDER BY id DESC LIMIT 300")
    sink.received.clear()
    drain = ours.start("drain")
    sink.wait_for(300, 120)
    drain.terminate()
    drain.wait()
    return 1000 * (sink.received[299].at - sink.received[0].at) / 299


def size(server: DatabaseServer) -> None:
    def both(name: str, small_ms: float, large_ms: float) -> None:
        report(
            name, f"{small_ms:,.1f} ms small, {large_ms:,.1f} ms large: {large_ms / small_ms:.2f}x"
        )

    with (
        MailServer() as sink,
        filled(server, sink, 900, 100) as small,
        filled(server, sink, 900_000, 100_000) as large,
    ):
        pair = (small, large)
        both("Sync", *(median_ms(sync(ours)) for ours in pair))
        for name, path in PAGES.items():
            both(name, *(median_ms(page(ours, path)) for ours in pair))
        erasures = [erasing.times(ours, logged_in(ours)) for ours in pair]
        for name in erasures[0]:
            both(name, *(times[name] for times in erasures))
        for command in COMMANDS:
            runs = (partial(ours.run, *command.split(), check=False) for ours in pair)
            both(command, *(median_ms(run, 3) for run in runs))

        sends = [[send_ms(ours, sink) for ours in pair] for _ in range(5)]
        both("One send", *map(statistics.median, zip(*sends, strict=True)))
        for batch in (1, 100):
            posts = [
                [ours.post_all([mails.order() for _ in range(batch)])[0] for ours in pair]
                for _ in range(30)
            ]
            both(
                f"One intake of {batch}",
                *(1000 * statistics.median(times) for times in zip(*posts, strict=True)),
            )

        for count in (1, 1000):
            both(f"enqueue of {count:,} files", *(enqueue_ms(ours, count) for ours in pair))

        for name, query in ACTIONS.items():
            taken = action_ms(large, name, f"?{query}")
            [(values,)] = large.sql(
                "SELECT `values` FROM mailqueue_logentry ORDER BY id DESC LIMIT 1"
            )
            report(f"Admin, large: {name} {values}", f"{taken:,.0f} ms")
