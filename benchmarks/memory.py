"""Peak memory of the jobs that walk the whole queue, at two sizes."""

import time

import psutil

from benchmarks.at_size import MAILS, filled, logged_in
from benchmarks.bench import Contestant, report
from tests.support.database_server import DatabaseServer
from tests.support.mail_server import MailServer


def peak_megabytes(ours: Contestant, *arguments: str) -> float:
    process, peak = ours.start(*arguments), 0
    while process.poll() is None:
        peak = max(peak, psutil.Process(process.pid).memory_info().rss)
        time.sleep(0.05)
    return peak / 2**20


def memory(server: DatabaseServer) -> None:
    for count in (10_000, 100_000):
        with MailServer() as sink, filled(server, sink, count, count // 20) as ours:
            workers = psutil.Process(ours.started[0].pid).children(recursive=True)
            started = time.perf_counter()
            assert logged_in(ours).get(f"{ours.url}{MAILS}export/").content.count(b"\n") > count
            seconds = time.perf_counter() - started
            export = max(worker.memory_info().rss for worker in workers) / 2**20
            drain = peak_megabytes(ours, "drain")
            ours.sql("UPDATE mailqueue_mail SET finished_at = finished_at - INTERVAL 60 DAY")
            started = time.perf_counter()
            sweep = peak_megabytes(ours, "sweep")
            assert not ours.sql("SELECT id FROM mailqueue_mail LIMIT 1")
            report(
                f"Memory: export and sweep of {count:,}, drain of {count // 20:,}",
                f"{export:.0f} MB in {seconds:.1f} s, {sweep:.0f} MB in"
                f" {time.perf_counter() - started:.1f} s, {drain:.0f} MB",
            )
