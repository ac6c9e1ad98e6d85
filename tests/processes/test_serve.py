"""`serve` delivers a burst, heals itself, and stops cleanly."""

import asyncio
import contextlib
import re
import signal
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests

from mailqueue import limits
from tests.support.mail_server import MailServer
from tests.support.service import ROOT, Service, is_running
from tests.support.waiting import free_port, wait_for
from tests.support.webhook import MailJson


def cluster_of(serve, service):
    """The sentinel: of `serve`'s children, the one that does not hold the port."""

    def find():
        for child in psutil.Process(serve.pid).children():
            ports = {connection.laddr.port for connection in child.net_connections("tcp")}
            if service.port not in ports and len(child.children()) >= 4:
                return child
        return None

    return wait_for(find, 30, "the cluster")


def test_a_burst_posted_by_racing_requests_arrives_once_each(service, mail_server):
    service.serve()
    service.run("configure", "--per-minute", 6000)
    mails = MailJson.build_batch(100)
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(service.enqueue, [mails, mails[::-1], mails, mails[::-1]]))

    assert sum(answer.count("queued") for answer in answers) == 100
    wait_for(lambda: service.status()["counts"]["sent"] == 100)
    assert sorted(mail_server.recipients) == sorted(mail["recipients"][0] for mail in mails)
    assert requests.get(f"{service.url}/healthz", timeout=30).status_code == 200

    too_large = service.post(bytes(limits.MAX_REQUEST_BYTES + 1))
    assert (too_large.status_code, too_large.json()["code"]) == (413, "size")


@pytest.mark.parametrize(("stage", "arrived"), [("before the body", 0), ("after the body", 1)])
def test_sigterm_stops_everything_with_no_mail_in_doubt(service, mail_server, stage, arrived):
    stalled = []

    async def stall(address):
        stalled.append(address)
        await asyncio.sleep(0 if arrived else 60)

    mail_server.on_rcpt, mail_server.delay = stall, lambda: 3
    serve = service.serve()
    service.enqueue(MailJson.build_batch(2))
    wait_for(lambda: stalled and len(mail_server.received) == arrived)
    family = psutil.Process(serve.pid).children(recursive=True)

    # As systemd does by default: every process gets the signal at once.
    for process in [serve, *(family if arrived else [])]:
        process.send_signal(signal.SIGTERM)

    assert serve.wait(10) == 0
    assert not any(map(is_running, family))
    status = service.status()
    assert (status["counts"]["sent"], status["counts"]["pending"]) == (arrived, 2 - arrived)
    assert status["hold"] is None
    assert len(mail_server.received) == arrived


def test_a_dead_cluster_is_replaced_and_a_killed_serve_leaves_no_orphan(service, mail_server):
    serve = service.serve()
    sentinel = cluster_of(serve, service)
    workers = sentinel.children()
    sentinel.kill()
    wait_for(lambda: not any(map(is_running, workers)), 15)
    service.enqueue([MailJson()])
    mail_server.wait_for(1, 60)

    sentinel = cluster_of(serve, service)
    family = psutil.Process(serve.pid).children(recursive=True)
    # With their leader gone too, nobody is left to tell the workers.
    serve.send_signal(signal.SIGSTOP)
    sentinel.kill()
    serve.kill()
    wait_for(lambda: not any(map(is_running, family)), 15)


def test_a_wedged_cluster_is_replaced(service, mail_server):
    def freeze():
        """A worker may be replaced at any moment until then."""
        with contextlib.suppress(psutil.NoSuchProcess):
            for process in (members := cluster.children()):
                process.suspend()
            is_still = {process.status() for process in members} == {psutil.STATUS_STOPPED}
            return is_still and len(members) >= 4 and members

    cluster = cluster_of(service.serve(), service)
    with contextlib.closing(sqlite3.connect(service.folder / "data/mailqueue.sqlite3", 60)) as own:
        # On SQLite, a worker frozen while writing would wedge the whole database, not the cluster.
        own.execute("BEGIN IMMEDIATE")
        frozen = wait_for(freeze)
    service.enqueue([MailJson()])
    mail_server.wait_for(1, 120)
    assert not any(map(is_running, frozen))


def test_a_slow_but_living_sender_keeps_its_claim(service, mail_server):
    mail_server.delay = lambda: 66
    service.serve()
    service.enqueue([MailJson()])
    mail_server.wait_for(1)
    time.sleep(61)
    assert service.run("reap").stdout.startswith("Claims taken back: 0.")
    wait_for(lambda: service.status()["counts"]["sent"] == 1)
    assert len(mail_server.received) == 1


def test_qcluster_on_another_machine_sends_though_its_clock_is_set_back(service, mail_server):
    service.environment.setdefault("DATABASE_URL", f"sqlite:///{service.folder}/shared.sqlite3")
    service.serve("--no-workers")
    with Service(service.folder / "other", **service.environment) as other:
        other.start("qcluster", program=[sys.executable, ROOT / "tests/support/clock_set_back.py"])
        wait_for(lambda: requests.get(f"{service.url}/healthz", timeout=30).ok)
        service.enqueue([MailJson()])
        # Sooner than the reaper's next round, which would find it too.
        mail_server.wait_for(1, 40)
        assert other.output == ""


@pytest.mark.only_on("sqlite")
def test_the_demo_prints_a_login_and_touches_no_real_server(service, mail_server):
    port = free_port()
    demo = service.start("demo", "--bind", f"127.0.0.1:{port}")
    password = wait_for(lambda: re.search(r"Password: (\S+)", service.output), 90)[1]
    with requests.Session() as browser:
        login = f"http://127.0.0.1:{port}/admin/login/?next=/admin/"
        browser.get(login)
        form = {"username": "demo", "password": password}
        page = browser.post(login, form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
    assert page.url.endswith("/admin/")
    demo.terminate()
    assert demo.wait(15) == 0
    assert not mail_server.received


@pytest.mark.only_on("sqlite")
def test_serve_alerts_from_outside_the_workers(service):
    with MailServer() as other:
        service.environment["MAILQUEUE_ALERT_URLS"] = (
            f"mailto://127.0.0.1:{other.port}?from=queue@example.cz&to=eva@example.cz"
        )
        service.environment["MAILQUEUE_LANGUAGE"] = "cs"
        service.serve("--no-workers")
        other.wait_for(1, 120)
    assert other.subjects[0].startswith("Fronta e-mailů")
