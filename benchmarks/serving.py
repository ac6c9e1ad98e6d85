"""What `serve` does with the cap, how soon it starts, and what it costs when idle."""

import random
import statistics
import time
from bisect import bisect_left

import psutil

from benchmarks import mails
from benchmarks.bench import installed, report
from tests.support.database_server import DatabaseServer
from tests.support.mail_server import MailServer

CAP_SECONDS = 120
IDLE_SECONDS = 120


def caps(server: DatabaseServer) -> None:
    """Two minutes at each cap, which spans several of the sender's tasks."""
    for cap in (5, 45, 600, 6000):
        with MailServer() as sink, installed(server, smtp_port=sink.port) as ours:
            ours.run("configure", f"--per-minute={cap}")
            ours.run("pause")
            ours.serve()
            ours.post_all([mails.order() for _ in range(int(2.2 * cap) + 2)])
            ours.run("resume")
            sink.wait_for(1)
            time.sleep(CAP_SECONDS + 1)
            times = [mail.at for mail in sink.received]
            share = bisect_left(times, times[0] + CAP_SECONDS) / (cap * CAP_SECONDS / 60)
            report(
                f"Share of a cap of {cap} a minute",
                f"{share:.1%}; busiest minute {sink.busiest(60)}",
            )


def latency(server: DatabaseServer) -> None:
    with MailServer() as sink, installed(server, smtp_port=sink.port) as ours:
        ours.serve()
        delays = []
        for count in range(1, 22):
            time.sleep(1 + random.random())
            order = mails.order()
            posted_at = time.time()
            ours.post_all([order])
            sink.wait_for(count)
            delays.append(sink.received[-1].at - posted_at)
    report(
        "Idle queue to SMTP server", f"{statistics.median(delays):.2f} s; worst {max(delays):.2f} s"
    )


def idle(server: DatabaseServer) -> None:
    def questions() -> int:
        return int(server.sql("SHOW GLOBAL STATUS LIKE 'Questions'")[0][1])

    def cpu_seconds() -> float:
        return sum(sum(process.cpu_times()[:4]) for process in family)

    with MailServer() as sink, installed(server, smtp_port=sink.port) as ours:
        serve = psutil.Process(ours.serve().pid)
        # Idle after work, as it would be in a shop.
        ours.post_all([mails.order() for _ in range(300)])
        sink.wait_for(300)
        time.sleep(5)
        family = [serve, *serve.children(recursive=True)]
        cpu, asked = cpu_seconds(), questions()
        time.sleep(IDLE_SECONDS)
        cpu, asked = cpu_seconds() - cpu, questions() - asked
        memory = sum(process.memory_full_info().pss for process in family)
    report(
        f"Idle serve, {len(family)} processes",
        f"{memory / 1e6:.0f} MB PSS, {cpu / IDLE_SECONDS:.2%} of a core,"
        f" {asked / IDLE_SECONDS:.1f} queries/s",
    )
