"""Setting the database's clock stops nothing, frees no allowance and ages nothing out."""

from datetime import UTC, datetime, timedelta

import pytest

from mailqueue import clock
from mailqueue.models import Mail, QueueState, clock_steps
from mailqueue.queue import controls, reaper, retention
from mailqueue.sender import lease
from mailqueue.sender.loop import Sender
from tests.support.factories import MailFactory
from tests.support.problems import problem_codes

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
pytestmark = pytest.mark.usefixtures("uncapped", "mail_server")


@pytest.fixture
def set_clock(monkeypatch):
    """Sets the database's clock this far from the true time, unknown to this process."""
    note = clock.note

    def set_to(error):
        def wrong(mysql_time):
            return note((mysql_time or datetime.now(UTC).replace(tzinfo=None)) + error)

        monkeypatch.setattr(clock, "note", wrong)
        monkeypatch.setattr(clock, "last", None)

    return set_to


def send():
    """All that the caps allow just now."""
    reaper.reap()
    lease.beat()
    Sender().run(waits_for=lambda step: step.wait < 1)


@pytest.mark.parametrize("reboots", [False, True])
@pytest.mark.parametrize("error", [HOUR, 400 * DAY])
def test_mail_goes_on_when_a_fast_clock_is_put_right(
    set_clock, mail_server, monkeypatch, error, reboots
):
    controls.change_settings({"per_hour": 3})
    set_clock(error)
    QueueState.read()
    MailFactory(kind="customer_reset_password")
    send()
    MailFactory(kind="customer_reset_password")
    set_clock(timedelta())
    if reboots:
        monkeypatch.setattr(clock_steps, "this_boot", lambda: "another")
    send()
    assert len(mail_server.received) == 2

    MailFactory.create_batch(3, kind="customer_reset_password")
    send()
    assert len(mail_server.received) == 3
    assert problem_codes() == []


def test_mail_that_was_only_queued_by_a_fast_clock_goes_after_a_reboot(
    set_clock, mail_server, monkeypatch
):
    set_clock(HOUR)
    QueueState.read()
    MailFactory()
    set_clock(timedelta())
    monkeypatch.setattr(clock_steps, "this_boot", lambda: "another")
    send()
    assert len(mail_server.received) == 1


@pytest.mark.parametrize("error", [HOUR, 8 * DAY, -8 * DAY])
def test_a_step_frees_no_allowance_and_ages_nothing(set_clock, mail_server, error):
    controls.change_settings({"per_hour": 10})
    MailFactory.create_batch(25)
    send()
    allowed = len(mail_server.received)
    assert 0 < allowed <= 10

    for moved in (error, timedelta()):
        set_clock(moved)
        send()
        retention.sweep()
        assert len(mail_server.received) == allowed
        assert (Mail.objects.count(), Mail.objects.pending().count()) == (25, 25 - allowed)
        assert problem_codes() == []

    controls.change_settings({"per_hour": 0})
    send()
    assert len(mail_server.received) == 25


def test_a_process_that_only_asks_the_time_notices_a_step_first(set_clock, mail_server):
    before = clock.ask()
    set_clock(8 * DAY)
    clock.last = before._replace(moment=before.moment - HOUR, uptime=before.uptime - 3600)
    clock.now()
    assert QueueState.load().clock_steps == 1


def test_intake_follows_a_step_that_this_process_has_read_but_not_followed(set_clock):
    QueueState.read()
    with QueueState.locked():
        set_clock(HOUR)
    clock.ask()
    QueueState.read_settings()
    assert QueueState.objects.get().clock_steps == 1


def test_a_step_that_another_process_has_seen_outdates_a_recent_reading(set_clock):
    recent = clock.ask()
    set_clock(HOUR)
    QueueState.read()
    clock.last = recent
    assert clock.now() >= recent.moment + HOUR
