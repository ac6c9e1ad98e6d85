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
from tests.support.webhook import MailJson, event

MAILS, KILLS, RESTARTS = 2000, 200, 5
CAP, DRAINS = 300, 3
SECONDS_BETWEEN_KILLS = 2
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


def victims(ours: Contestant, serve: psutil.Process, smtp_port: int) -> list[psutil.Process]:
    """The web workers, or else the processes that are connected to the mail server."""
    web, senders = [], []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            links = process.net_connections("tcp")
            if any(link.raddr and link.raddr.port == smtp_port for link in links):
                senders.append(process)
            elif any(link.laddr.port == ours.port for link in links):
                web += [process] * (process.parent().parent() == serve)
    return web if chance.random() < 0.25 else senders


def wreak_havoc(ours: Contestant, serve: psutil.Process, smtp_port: int, deadline: float) -> str:
    drains = [ours.start("drain") for _ in range(DRAINS)]
    kills = restarts = 0
    while kills < KILLS and time.monotonic() < deadline:
        time.sleep(chance.uniform(0, 2 * SECONDS_BETWEEN_KILLS))
        drains = [drain if drain.poll() is None else ours.start("drain") for drain in drains]
        if found := victims(ours, serve, smtp_port):
            with contextlib.suppress(psutil.NoSuchProcess):
                chance.choice(found).kill()
                kills += 1
        if restarts < min(RESTARTS, kills * (RESTARTS + 1) // KILLS):
            ours.server.kill()
            ours.server.start()
            restarts += 1
    return f"{kills}; {restarts}"


def run(sink: MailServer, ours: Contestant) -> bool:
    host = HostileHost(sink)
    mails = MailJson.build_batch(MAILS)
    ours.run("configure", f"--per-minute={CAP}")
    serve = psutil.Process(ours.serve().pid)
    started = time.monotonic()
    deadline = started + LIMIT_SECONDS
    shop = threading.Thread(target=post_as_a_shop, args=(ours, mails, deadline), daemon=True)
    shop.start()

    report("Kills; database restarts", wreak_havoc(ours, serve, sink.port, deadline))
    report("Mails received by the last kill", str(len(sink.received)))
    shop.join()
    waiting = "SELECT id FROM mailqueue_mail WHERE finished_at IS NULL LIMIT 1"
    while ours.sql(waiting) and time.monotonic() < deadline:
        time.sleep(1)
    report("Seconds; the server's faults", f"{time.monotonic() - started:.0f}; {dict(host.faults)}")
    return is_sound(sink, ours, mails)


def is_sound(sink: MailServer, ours: Contestant, mails: list[dict]) -> bool:
    copies = Counter(sink.recipients)
    rows = {key: rest for key, *rest in ours.sql("SELECT uuid, state, doubts FROM mailqueue_mail")}
    fates = [(copies[mail["recipients"][0]], *rows.get(mail["id"], (None, 0))) for mail in mails]
    lost = sum(not received for received, _, _ in fates)
    unmarked = sum(received > 1 + doubts for received, _, doubts in fates)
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
        sys.exit(0 if run(sink, ours) else 1)
