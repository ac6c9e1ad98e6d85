"""Databases and requests that the first release made; released/record.py says how."""

import base64
import contextlib
import json
import sqlite3
import sys
import zlib
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.hashers import check_password

from tests.conftest import DATABASE
from tests.support.service import ROOT
from tests.upgrade.dumps import RELEASED, load

CONTENTS = """
import json
from django.contrib.auth.models import User
from mailqueue import mime
from mailqueue.models import *
petra = User.objects.get()
print(json.dumps({
    "mails": {
        mail.subject: [mail.state, *(to.state for to in mail.recipients.all())]
        for mail in Mail.objects.all()
    },
    "timeline": [entry.code for entry in Mail.objects.get(subject="in part").timeline.all()],
    "ids": [m.message_id == mime.message_id(m.message()) != "" for m in Mail.objects.all()],
    "petra": [petra.password, *sorted(petra.get_all_permissions())],
    "stock": [event.state for event in StockEvent.objects.order_by("pk")],
    "log": [str(line) for line in LogEntry.objects.filter(actor="petra").order_by("pk")],
    "shop": Shop.load().url,
}))
"""


@pytest.fixture
def facts():
    return json.loads((RELEASED / f"{DATABASE}.json").read_text())


@pytest.fixture
def upgraded(request, service, facts):
    """The released database after `migrate`. `travel` sets the time, from that of the recording."""
    if DATABASE == "mariadb":
        name = service.environment["DATABASE_URL"].rpartition("/")[2]
        load("mariadb.sql", request.getfixturevalue("mariadb"), name)
    else:
        (service.folder / "data").mkdir()
        with contextlib.closing(sqlite3.connect(service.folder / "data/mailqueue.sqlite3")) as file:
            file.executescript((RELEASED / "sqlite.sql").read_text())

    def travel(**length):
        moment = datetime.fromisoformat(facts["now"]) + timedelta(**length)
        service.program = [sys.executable, str(ROOT / "tests/support/at_time.py"), str(moment)]

    service.travel = travel
    travel()
    service.run("migrate")
    return service


def test_a_released_database_opens_whole(upgraded):
    status = upgraded.status()
    assert status["counts"] == {"pending": 4, "sending": 1, "sent": 2, "failed": 1, "cancelled": 1}
    assert (status["hold"]["reason"], status["hold"]["reply"]) == (
        "throttle",
        "451 4.7.1 Rate limit exceeded",
    )
    assert status["caps"]["hour"] == {"cap": 17, "used": 10}
    settings = [line.split() for line in upgraded.run("configure").stdout.splitlines()]
    for line in ["per-minute 60", "mails-per-connection 7", "keep-sent-days 9"]:
        assert line.split() in settings
    assert ["kind", "customer_reset_password:", "handled,", "high"] in settings

    stored = json.loads(upgraded.python(CONTENTS))
    assert stored["mails"] == {
        "sent": ["sent", "sent", "sent"],
        "login": ["sent", "sent"],
        "failed": ["failed", "failed"],
        "in part": ["pending", "sent", "pending"],
        "cancelled": ["cancelled", "pending"],
        "sending": ["sending", "pending"],
        "held": ["pending", "pending"],
        "odd bytes": ["pending", "pending"],
        "in pieces": ["pending", "pending"],
    }
    assert stored["timeline"] == ["sent_in_part", "deferred"]
    # Only the login mail, whose body was dropped, has no Message-ID to be read.
    assert stored["ids"].count(False) == 1
    password, *rights = stored["petra"]
    assert check_password("correct horse battery", password)
    assert {"mailqueue.operate_queue", "mailqueue.read_body"} <= set(rights)
    assert stored["stock"] == ["pending", "delivered", "failed"]
    assert stored["log"][-1] == "Mails cancelled: 1."
    assert stored["shop"] == "https://example.cz"


def test_its_waiting_mail_arrives_byte_for_byte(upgraded, facts, mail_server):
    upgraded.travel(minutes=10)
    upgraded.run("reap", "--all")
    upgraded.run("configure", "--per-minute=6000", "--per-hour=20")
    upgraded.run("drain")

    waiting = {subject: base64.b64decode(data) for subject, data in facts["waiting"].items()}
    assert {mail.subject: mail.content for mail in mail_server.received} == waiting
    assert len(mail_server.recipients) == len(waiting) == 5
    assert "eva@example.cz" not in mail_server.recipients
    assert upgraded.status()["caps"]["hour"]["used"] == 16


def test_the_released_plugins_requests_are_still_taken(post, clock, drain, mail_server):
    requests = json.loads((RELEASED / "plugin.json").read_text())["requests"]
    sync, [mail] = requests["shop.sync"]["data"], requests["mail.enqueue"]["data"]["mails"]
    sync["now"] = mail["created_at"] = clock.now().isoformat()

    assert post("mail.enqueue", mails=[mail]).json()["results"][0]["result"] == "queued"
    drain()
    answer = post("shop.sync", **sync).json()

    [received] = mail_server.received
    assert received.content == zlib.decompress(base64.b64decode(mail["mime"]))
    assert [(outcome["id"], outcome["state"]) for outcome in answer["outcomes"]] == [
        (mail["id"], "sent")
    ]
    assert {"mode", "kinds", "max_mail_bytes"} <= answer["policy"].keys()
