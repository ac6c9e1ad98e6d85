"""`python -m benchmarks.soak`: 2,000 mails through kills, restarts and a hostile mail server.

Exits 1 unless nothing was lost, no minute was over the cap, and every duplicate is marked.
"""

import contextlib
import random
import sys
import threading
import time
from collections import Counter

import psutil
import requests

from benchmarks.bench import Contestant, installed, report
from tests.support.database_server import DatabaseServer
from tests.support.mail_server import HANG_UP, MailServer, Received
from tests.support.service import is_running
from tests.support.webhook import MailJson, event

MAILS, KILLS, RESTARTS = 2000, 200, 5
CAP = 300
SECONDS_BETWEEN_KILLS = 2.5
LIMIT_SECONDS = 30 * 60
chance = random.Random(1)


class HostileHost:
    """Throttles in spells, and drops connections before and after the body."""

    def __init__(self, sink: MailServer) -> None:
        self.faults: Counter[str] = Counter()
        self.started_at = time.time()
        sink.on_rcpt, sink.on_data = self.on_rcpt, self.on_data
        # A send that takes a while is one that a kill can land in.
        sink.delay = lambda: chance.uniform(0, 0.1)

    def on_rcpt(self, address: str) -> object:
        if (time.time() - self.started_at) % 180 > 174:
            self.faults["throttles"] += 1
            return "550 5.7.1 Sending limit exceeded, try again in 2 seconds"
        return self.sometimes_drop("drops before the body")

    def on_data(self, mail: Received) -> object:
        return self.sometimes_drop("drops after the body")

    def sometimes_drop(self, name: str) -> object:
        if chance.random() > 0.005:
            return None
        self.faults[name] += 1
        return HANG_UP


def post_as_a_shop(ours: Contestant, mails: list[dict], deadline: float) -> None:
    """Each batch is posted until the service has answered for it."""
    for start in range(0, len(mails), 20):
        while time.monotonic() < deadline:
            with contextlib.suppress(requests.RequestException):
                if ours.post(event("mail.enqueue", mails=mails[start : start + 20])).ok:
                    break
            time.sleep(0.5)
        time.sleep(3)


def victims(ours: Contestant, serve: psutil.Process, drain: psutil.Process, smtp_port: int) -> list:
    """A web worker, or a process that is connected to the mail server; else the `drain`."""
    web, senders = [], []
    for process in [drain, *serve.children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            links = process.net_connections("tcp")
            if any(link.raddr and link.raddr.port == smtp_port for link in links):
                senders.append(process)
            elif process.ppid() != serve.pid and any(
                link.laddr.port == ours.port for link in links
            ):
                web.append(process)
    return (web if chance.random() < 0.25 else senders) or [drain]


def run(server: DatabaseServer, sink: MailServer, ours: Contestant) -> bool:
    host = HostileHost(sink)
    mails = MailJson.build_batch(MAILS)
    ours.run("configure", f"--per-minute={CAP}")
    serve, drain = psutil.Process(ours.serve().pid), ours.start("drain")
    started = time.monotonic()
    deadline = started + LIMIT_SECONDS
    shop = threading.Thread(target=post_as_a_shop, args=(ours, mails, deadline), daemon=True)
    shop.start()

    kills = restarts = 0
    while kills < KILLS and time.monotonic() < deadline:
        if drain.poll() is not None:
            drain = ours.start("drain")
        time.sleep(chance.uniform(0, 2 * SECONDS_BETWEEN_KILLS))
        with contextlib.suppress(psutil.NoSuchProcess):
            victim = chance.choice(victims(ours, serve, psutil.Process(drain.pid), sink.port))
            if is_running(victim):
                victim.kill()
                kills += 1
        if restarts < min(RESTARTS, kills * (RESTARTS + 1) // KILLS):
            server.kill()
            server.start()
            restarts += 1
    sent_under_fire = len(sink.received)
    shop.join()
    waiting = "SELECT id FROM mailqueue_mail WHERE finished_at IS NULL LIMIT 1"
    while ours.sql(waiting) and time.monotonic() < deadline:
        time.sleep(1)

    copies = Counter(sink.recipients)
    rows = {key: rest for key, *rest in ours.sql("SELECT uuid, state, doubts FROM mailqueue_mail")}
    fates = [(copies[mail["recipients"][0]], *rows.get(mail["id"], (None, 0))) for mail in mails]
    lost = sum(not received for received, _, _ in fates)
    unmarked = sum(received > 1 + doubts for received, _, doubts in fates)
    report(
        "Seconds; mails received while the kills went on",
        f"{time.monotonic() - started:.0f}; {sent_under_fire}",
    )
    report(
        "Kills; database restarts; the server's faults", f"{kills}; {restarts}; {dict(host.faults)}"
    )
    report("States", str(dict(Counter(state for _, state, _ in fates))))
    report("Lost", str(lost))
    report(f"Busiest minute, of a cap of {CAP}", str(sink.busiest(60)))
    report("Marked as possibly delivered", str(sum(bool(doubts) for _, _, doubts in fates)))
    report("Received more than once; unmarked", f"{sum(n > 1 for n, _, _ in fates)}; {unmarked}")
    return not lost and not unmarked and sink.busiest(60) <= CAP


if __name__ == "__main__":
    with (
        DatabaseServer() as server,
        MailServer() as sink,
        installed(server, smtp_port=sink.port) as ours,
    ):
        sys.exit(0 if run(server, sink, ours) else 1)
