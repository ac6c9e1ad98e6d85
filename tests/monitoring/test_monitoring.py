"""A stopped queue is never silent: /healthz, /metrics, alerts and the dead man's switch."""

import pytest
from django.db import OperationalError, connection
from prometheus_client.parser import text_string_to_metric_families

from mailqueue.models import Shop
from mailqueue.monitoring import channels
from mailqueue.queue import controls
from mailqueue.sender import claiming, lease
from tests.monitoring.outside import rounds
from tests.support.factories import MailFactory
from tests.support.mail_server import MailServer
from tests.support.problems import problem_codes

pytestmark = pytest.mark.django_db


def troubles():
    lease.beat()
    return problem_codes()


def test_healthz_fails_without_a_living_worker(client, clock):
    assert client.get("/healthz").status_code == 503
    lease.beat()
    assert client.get("/healthz").status_code == 200
    clock.advance(minutes=4)
    response = client.get("/healthz")
    assert (response.status_code, response.json()["troubles"]) == (503, ["worker_silent"])


def test_due_mail_that_does_not_move_is_a_stall_unless_a_cap_is_full(drain, clock):
    controls.change_settings({"per_hour": 1})
    MailFactory.create_batch(2)
    assert troubles() == []
    clock.advance(minutes=4)
    assert troubles() == ["stalled"]
    drain(minutes=59)
    assert troubles() == []
    clock.advance(minutes=2)
    assert troubles() == []
    clock.advance(minutes=3)
    assert troubles() == ["stalled"]


def test_a_hold_is_a_trouble_once_it_has_lasted(client, drain, mail_server):
    mail_server.on_rcpt = lambda to: f"550 <{to}> Daily limit exceeded"
    MailFactory()
    drain(minutes=10)
    assert troubles() == []
    drain(minutes=10)
    assert troubles() == ["long_hold"]
    response = client.get("/healthz")
    assert response.status_code == 503
    assert b"@" not in response.content


def test_failed_mail_a_silent_shop_and_old_mail_are_troubles(client, drain, clock, mail_server):
    mail_server.on_rcpt = {"gone@example.cz": "550 5.1.1 User unknown"}.get
    MailFactory()
    MailFactory(to="gone@example.cz")
    drain()
    Shop.objects.update(synced_at=clock.now())
    assert troubles() == ["failed_mail"]
    assert client.get("/healthz").status_code == 200
    MailFactory()
    controls.pause()
    clock.advance(days=6)
    assert troubles() == ["paused", "silent_shop", "aging"]


def test_metrics_need_the_token(client, settings):
    MailFactory.create_batch(3)
    for headers in ({}, {"Authorization": "Bearer "}, {"Authorization": "Bearer wrong"}):
        assert client.get("/metrics", headers=headers).status_code == 401
    text = client.get(
        "/metrics", headers={"Authorization": f"Bearer {settings.METRICS_TOKEN}"}
    ).text
    samples = [
        sample for family in text_string_to_metric_families(text) for sample in family.samples
    ]
    assert ("mailqueue_mails", {"state": "pending"}, 3) in [sample[:3] for sample in samples]


def test_an_alert_goes_once_when_a_trouble_begins_and_once_when_it_ends(outside, clock):
    rounds(clock, 1, alive=False)
    rounds(clock, 2, alive=True)
    assert (outside.alerts, outside.pings) == ([], 2)
    rounds(clock, 10, alive=False)
    assert (outside.alerts, outside.pings) == (["needs attention"], 5)
    rounds(clock, 3, alive=True)
    assert (outside.alerts, outside.pings) == (["needs attention", "back to normal"], 8)


def test_an_alert_that_could_not_be_delivered_is_tried_again(outside, clock):
    outside.status = 500
    rounds(clock, 3, alive=False)
    outside.status = 200
    rounds(clock, 3, alive=False)
    assert outside.alerts == ["needs attention"]


def test_an_alert_needs_no_database(outside, clock, monkeypatch):
    def away(*details):
        raise OperationalError(2002, "Can't connect")

    monkeypatch.setattr(connection, "close", lambda: None)
    with connection.execute_wrapper(away):
        rounds(clock, 4, alive=False)
    assert (outside.alerts, outside.pings) == (["needs attention"], 0)
    rounds(clock, 2, alive=True)
    assert outside.alerts == ["needs attention", "back to normal"]


def test_an_alert_by_mail_goes_past_the_paused_queue(settings):
    controls.pause()
    with MailServer() as other:
        settings.ALERT_URLS = (
            f"mailto://127.0.0.1:{other.port}?from=queue@example.cz&to=eva@example.cz"
        )
        channels.test()
    assert (other.recipients, other.subjects) == (["eva@example.cz"], ["Mail queue: test alert"])


def test_a_claim_that_nobody_takes_back_is_a_stall(clock):
    MailFactory()
    claiming.next_step(connected=True)
    clock.advance(minutes=5)
    assert troubles() == ["stalled"]
