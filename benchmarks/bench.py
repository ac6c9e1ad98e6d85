"""The installations under test, on one MariaDB with its default settings."""

import contextlib
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any

import requests

from benchmarks import mails
from tests.support.database_server import DatabaseServer
from tests.support.service import ROOT, Service
from tests.support.waiting import is_listening, wait_for
from tests.support.webhook import event, signed

BATCH = 100


class Contestant(Service):
    """An installation with a database of its own."""

    application = "config.wsgi"
    send_command = "drain"
    shape = staticmethod(mails.ours)

    def __init__(self, folder: str, server: DatabaseServer, smtp_port: int, **more: str) -> None:
        self.server, self.database = server, server.create_database("CHARACTER SET utf8mb4")
        super().__init__(
            folder,
            DATABASE_URL=server.url(self.database),
            EMAIL_URL=f"smtp://127.0.0.1:{smtp_port}",
            PYTHONPATH=str(ROOT),
            **more,
        )

    def install(self) -> None:
        self.run("migrate")
        self.run("configure", "--per-minute=1000000")

    def start_one_worker(self) -> None:
        options = ["--bind", f"127.0.0.1:{self.port}", "--no-control-socket", "--log-level=warning"]
        self.start(*options, self.application, program=[sys.executable, "-m", "gunicorn"])
        wait_for(lambda: is_listening(self.port))

    def post_all(self, orders: list[dict[str, Any]], batch: int = BATCH) -> list[float]:
        """The seconds that each request took."""
        bodies = [
            event("mail.enqueue", mails=[self.shape(order) for order in orders[at : at + batch]])
            for at in range(0, len(orders), batch)
        ]
        times = []
        for body in bodies:
            headers = signed(body, self.secret)
            started = time.perf_counter()
            response = requests.post(f"{self.url}/webhook/", body, headers=headers, timeout=60)
            times.append(time.perf_counter() - started)
            assert {result["result"] for result in response.json()["results"]} == {"queued"}
        return times

    def sql(self, statement: str, values: list | None = None) -> list:
        return self.server.sql(statement, values, self.database)


class Peer(Contestant):
    application = "django.core.wsgi:get_wsgi_application()"
    send_command = "send_queued_mail"
    shape = staticmethod(dict)

    def install(self) -> None:
        self.environment["DJANGO_SETTINGS_MODULE"] = "benchmarks.peer.settings"
        self.run("migrate")


@contextlib.contextmanager
def installed(
    server: DatabaseServer, kind: type[Contestant] = Contestant, smtp_port: int = 1, **more: str
) -> Iterator[Contestant]:
    with tempfile.TemporaryDirectory() as folder:
        contestant = kind(folder, server, smtp_port, **more)
        try:
            contestant.install()
            yield contestant
        finally:
            contestant.stop()
            server.sql(f"DROP DATABASE {contestant.database}")


def median_ms(action: Callable[[], object], rounds: int = 7) -> float:
    def once() -> float:
        started = time.perf_counter()
        action()
        return 1000 * (time.perf_counter() - started)

    return statistics.median(once() for _ in range(rounds))


def report(measure: str, result: str) -> None:
    print(f"{measure:<64}{result}", flush=True)


def compare(measure: str, ours: float, peer: float, unit: str, *, less: bool = False) -> None:
    ratio = peer / ours if less else ours / peer
    report(measure, f"{ours:,.1f} against {peer:,.1f} {unit}: {ratio:.2f}x")
