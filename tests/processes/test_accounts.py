"""Two mail servers, and a running service that is told of the second without a restart."""

import pytest

from tests.support.mail_server import MailServer
from tests.support.waiting import wait_for
from tests.support.webhook import MailJson

pytestmark = pytest.mark.only_on("mariadb")

A_MINUTE_PASSES = """
from datetime import timedelta
from django.db.models import F
from mailqueue import wake_up
from mailqueue.models import Account, Mail
times = ["hold_since", "no_session_since"]
Account.objects.update(**{name: F(name) - timedelta(minutes=1) for name in times})
Mail.objects.update(not_before=F("not_before") - timedelta(minutes=1))
wake_up.signal()
"""
DOUBTS = "from mailqueue.models import Mail; print(Mail.objects.filter(doubts=1).count())"


@pytest.fixture
def spare():
    with MailServer() as server:
        yield server


def add(service, server, *options):
    service.run("account", "add", "spare", server.url, *options)
    service.run("testmail", "--account=spare", "shop@example.cz", "owner@example.com")
    server.received.clear()


def test_a_bulk_outlives_the_main_server_and_new_mail_returns_to_it(make_service, spare):
    with MailServer() as first:
        service = make_service(first)
        service.serve()
        service.run("configure", "--per-minute=600")
        add(service, spare, "--use=backup", "--per-minute=1200")
        service.enqueue(MailJson.build_batch(100))
        first.wait_for(20)
    wait_for(lambda: service.status()["hold"], what="the hold")
    service.python(A_MINUTE_PASSES)
    wait_for(lambda: len({*first.subjects, *spare.subjects}) == 100, what="the backup")
    doubts = service.python(DOUBTS)
    assert len(first.received) + len(spare.received) - 100 <= int(doubts) <= 1
    assert "backup_in_use" in [problem["code"] for problem in service.status()["problems"]]

    with MailServer(port=first.port) as again:
        wait_for(lambda: not service.status()["hold"], 60, "the hold to end")
        service.enqueue(MailJson.build_batch(3))
        again.wait_for(3)


def test_what_the_day_cannot_take_goes_through_the_overflow(service, mail_server, spare):
    service.serve()
    service.run("configure", "--per-minute=6000", "--per-day=40")
    add(service, spare, "--use=overflow", "--per-minute=6000")
    service.enqueue(MailJson.build_batch(100))
    spare.wait_for(64)
    assert len(mail_server.received) == 36
    assert len({*mail_server.subjects, *spare.subjects}) == 100
