"""Alerts tell the truth about how a problem ended, and about each channel."""

from dataclasses import replace

import pytest
from django.db import OperationalError

from mailqueue import marks
from mailqueue.intake import kinds
from mailqueue.management.commands import serve
from mailqueue.models import Account, Kind, LogEntry, Mail, Priority
from mailqueue.models.bounces import Mailbox
from mailqueue.monitoring import channels, doctor
from mailqueue.monitoring.problems.of_mail import AGING
from mailqueue.queue import actions, controls, reaper
from mailqueue.sender import lease
from tests.monitoring.outside import a_minute_passes, rounds
from tests.support.commands import fails, run
from tests.support.factories import MailFactory
from tests.support.mail_server import MailServer
from tests.support.problems import problem_codes

pytestmark = pytest.mark.django_db


@pytest.fixture
def held(outside, drain, clock, mail_server):
    """Three mails wait for a server that is down, and staff have been told."""
    mail_server.on_mail = lambda sender: "421 4.3.2 Service not available"
    MailFactory.create_batch(3)
    drain(minutes=20)
    rounds(clock, 2, alive=True)
    assert outside.alerts == ["needs attention"]


def test_a_hold_that_ends_in_delivery_is_back_to_normal(held, outside, drain, clock, mail_server):
    mail_server.on_mail = lambda sender: None
    drain(hours=1)
    rounds(clock, 1, alive=True)
    assert outside.alerts[1:] == ["back to normal"]
    assert "sent 3," in outside.bodies[-1]


def test_cancelling_the_last_mail_is_not_back_to_normal(held, outside, drain, clock):
    actions.cancel(Mail.objects.all(), "eva")
    controls.resume()
    rounds(clock, 1, alive=True)
    assert outside.alerts[1:] == ["mail has not gone out"]
    assert "cancelled 3," in outside.bodies[-1]
    assert "the cause may still be there" in outside.bodies[-1]


def test_mail_that_ages_out_is_a_problem_of_its_own(held, outside, drain, clock):
    clock.advance(days=7)
    reaper.reap()
    controls.resume()
    rounds(clock, 62, alive=True)
    assert outside.alerts[1:] == ["mail has not gone out", "needs attention"]
    assert "cancelled as too old 3," in outside.bodies[1]
    assert "waited too long: 3." in outside.bodies[2]


def test_high_priority_mail_behind_a_full_cap_is_a_problem(drain, clock):
    controls.change_settings({"per_day": 1})
    kinds.register({"urgent": ""})
    Kind.objects.filter(key="urgent").update(priority=Priority.HIGH)
    MailFactory.create_batch(2, kind="urgent")
    for minutes, codes in [(14, []), (2, ["urgent_late"])]:
        drain(minutes=minutes)
        lease.beat()
        assert problem_codes() == codes


def test_a_channel_that_raises_costs_the_others_nothing(outside, settings, clock):
    with MailServer() as other:
        broken = f"mailto://eva:hesl%C3%AD@127.0.0.1:{other.port}?from=q@example.cz&to=e@example.cz"
        settings.ALERT_URLS = f"{broken}, {settings.ALERT_URLS}"
        rounds(clock, 3, alive=False)
    assert outside.alerts == ["needs attention"]
    assert [str(line) for line in LogEntry.objects.all()] == [
        "Channel 1 (E-Mail) did not take an alert."
    ]


def test_an_alert_whose_only_channel_raised_is_tried_again(outside, clock, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("apprise.plugins.base.NotifyBase.notify", lambda *a, **k: "í".encode("ascii"))
        rounds(clock, 3, alive=False)
    rounds(clock, 2, alive=False)
    assert outside.alerts == ["needs attention"]


def test_the_test_alert_reports_each_channel(outside, settings):
    assert run("watch", "--test") == "Channel 1 (JSON) took the alert.\n"
    settings.ALERT_URLS += ", json://127.0.0.1:1/, nonsense://secret"
    assert [(d.channel, d.is_sent) for d in channels.test()] == [
        ("1 (JSON)", True),
        ("2 (JSON)", False),
        ("3", False),
    ]
    assert fails("watch", "--test") == (1, "Not every channel took the test alert.")


def test_a_living_worker_with_no_heartbeat_blames_the_database(outside, clock):
    lease.beat()
    marks.PULSE.set()
    rounds(clock, 4, alive=False)
    assert problem_codes() == ["cannot_write"]
    assert outside.alerts == ["needs attention"]
    assert "cannot write" in outside.bodies[0]
    rounds(clock, 1, alive=True)
    assert outside.alerts[1:] == ["back to normal"]


def test_each_account_gets_its_own_alert_for_the_same_problem(outside, clock, monkeypatch):
    found = []
    monkeypatch.setattr("mailqueue.monitoring.problems.find", lambda status: found)
    for account in ("main", "backup"):
        found.append(replace(AGING, account=account))
        rounds(clock, 2, alive=True)
    assert outside.alerts == ["needs attention"] * 2


def test_a_serve_that_cannot_start_alerts_once_the_cause_has_lasted(outside, clock, monkeypatch):
    def refuse(*details, **options):
        raise OperationalError(1226, "User 'shop' has exceeded the 'max_queries_per_hour' resource")

    def start_twice():
        for _ in range(2):
            with pytest.raises(OperationalError):
                serve.migrate()

    monkeypatch.setattr(serve, "ProcessPoolExecutor", refuse)
    start_twice()
    assert outside.alerts == []
    a_minute_passes(clock)
    start_twice()
    rounds(clock, 1, alive=True)
    assert outside.alerts == ["needs attention", "back to normal"]
    assert "a limit on connections or queries" in outside.bodies[0]


@pytest.mark.parametrize("text", ["{good}, {bad}", "{bad}, {good}", "{good}?verify=no {bad}/topic"])
@pytest.mark.parametrize("bad", ["127.0.0.1:1/", "json:/127.0.0.1:1", "localhost:1/x"])
def test_an_address_with_no_scheme_is_reported_and_spoils_no_other(outside, settings, text, bad):
    settings.ALERT_URLS = text.format(good=settings.ALERT_URLS, bad=bad)
    assert sorted(delivery.is_sent for delivery in channels.test()) == [False, True]
    assert outside.alerts == ["test alert"]
    assert [problem.code for problem in doctor.alerts()] == ["E051"]


@pytest.mark.parametrize(
    "urls",
    [
        ["mailtos://eva:abcd efgh@example.cz/?from=Eva Nová <e@example.cz>&to=a@x.cz, b@x.cz"],
        ["tgram://1:token/12,34", "eva@example.cz", "ntfys://example.cz/topic"],
    ],
)
def test_commas_and_spaces_inside_an_address_do_not_end_it(settings, urls):
    settings.ALERT_URLS = ", ".join(urls) + ","
    assert channels.urls() == urls


def test_each_unreadable_mailbox_gets_its_own_alert(outside, clock):
    Account.objects.create(name="other", use="routed", tested_domains=["example.cz"])
    for account in Account.objects.all():
        Mailbox.objects.create(account=account, read_at=clock.now(), error="mailbox_unreachable")
        rounds(clock, 2, alive=True)
    assert ["“other”" in body for body in outside.bodies] == [False, True]
