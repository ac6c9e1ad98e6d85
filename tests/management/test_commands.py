"""The commands, as an operator uses them."""

import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.utils import timezone

from mailqueue.models import Account, Kind, LogEntry, Notifier, Settings, Shop
from mailqueue.monitoring import doctor
from mailqueue.queue import controls
from tests.conftest import DATABASE
from tests.support.commands import fails, run
from tests.support.factories import MailFactory

pytestmark = pytest.mark.usefixtures("uncapped")


def test_configure_sets_shows_and_logs():
    output = run("configure", "--per-minute=45", "--per-hour=0", "--debug", "--mode=disabled")
    settings = Settings.load()
    assert (Account.objects.get().per_minute, settings.debug, settings.mode) == (
        45,
        True,
        "disabled",
    )
    assert ["per-minute", "45"] in [line.split() for line in output.splitlines()]
    assert "(shell)" in LogEntry.objects.filter(code="setting_changed").last().actor

    run("configure", "--kind=Customer_Note", "--no-handled", "--priority=low")
    assert Kind.objects.values_list("key", "handling", "priority").get() == (
        "customer_note",
        "direct",
        3,
    )


@pytest.mark.parametrize("bad", ["--per-minute=0", "--per-minute=1000001", "--keep-sent-days=-1"])
def test_a_bad_value_changes_nothing(bad):
    code, text = fails("configure", "--per-day=100", bad)
    assert (code, text.partition(":")[0]) == (2, bad.partition("=")[0])
    assert Account.objects.get().per_day == 0


def test_status_and_drain_tell_of_a_hold(mail_server):
    MailFactory.create_batch(3)
    counts = {"pending": 3, "sending": 0, "sent": 0, "failed": 0, "cancelled": 0}
    status = json.loads(run("status", "--json"))
    assert (status["mode"], status["counts"], status["hold"]) == ("enabled", counts, None)

    mail_server.on_data = lambda mail: "451 Rate limit"
    assert fails("drain") == (3, "The queue is held (throttle): '451 Rate limit'")
    hold = json.loads(run("status", "--json"))["hold"]
    assert (hold["reason"], hold["reply"], bool(hold["until"])) == (
        "throttle",
        "451 Rate limit",
        True,
    )
    assert "throttle until" in run("status")

    run("pause")
    assert json.loads(run("status", "--json"))["hold"]["reason"] == "paused"
    mail_server.on_data = lambda mail: None
    run("resume")
    assert "Sent: 3. Still waiting: 0." in run("drain")
    assert len(mail_server.received) == 3


def test_drain_stops_when_time_is_up(mail_server):
    controls.change_settings({"per_minute": 1})
    MailFactory.create_batch(2)
    assert "Sent: 1. Still waiting: 1." in run("drain", "--for=4")
    assert len(mail_server.received) == 1


def test_cancel_and_retry_choose_by_id_order_kind_or_state(mail_server):
    by_id = MailFactory(subject="id")
    MailFactory(subject="order", order_id=17)
    MailFactory(subject="kind", kind="customer_note")
    MailFactory(subject="left")
    assert fails("cancel")[0] == fails("cancel", "nonsense")[0] == 2
    assert run("cancel", "--state=pending") == "Cancelled: 4.\n"
    for choice in (by_id.uuid, "--order=#17", "--kind=customer_note"):
        assert run("retry", choice) == "Back in the queue: 1.\n"
    run("drain")
    assert mail_server.subjects == ["id", "order", "kind"]
    assert fails("retry", by_id.pk)[0] == fails("cancel", by_id.pk)[0] == 1


def test_the_small_commands_say_what_they_did(mail_server):
    assert run("testmail", "shop@example.cz", "eva@example.cz").startswith("Sent: 250")
    assert mail_server.recipients == ["eva@example.cz"]
    assert run("reap", "--all") == "Claims taken back: 0. Aged out: 0.\n"
    assert run("sweep") == "Mails deleted: 0. Log lines deleted: 0.\n"
    assert run("erase", "eva@example.cz") == "Mails erased: 1.\n"
    assert fails("erase", "eva")[0] == 2


def test_doctor_gives_each_finding_a_remedy_and_sends_nothing(mail_server, settings):
    settings.SECRET_KEY, settings.ALERT_URLS = "changeme", "nonsense://secret-token"
    output = io.StringIO()
    with pytest.raises(CommandError, match="Errors found: 2"):
        call_command("doctor", stdout=output)
    text = output.getvalue()
    for expected in [
        # The tests' MariaDB does not flush each commit.
        "ok      Database" if DATABASE == "sqlite" else "innodb_flush_log_at_trx_commit is 2",
        "ok      Mail server",
        "mailqueue serve",
        "SECRET_KEY is easy",
        "E051",
    ]:
        assert expected in text
    assert "secret-token" not in text
    assert not mail_server.received


def test_doctor_checks_the_rest_when_the_database_is_away(monkeypatch, settings):
    def refuse():
        raise OperationalError("gone")

    settings.EVENTS_SECRET, output = "changeme", io.StringIO()
    with monkeypatch.context() as patch:
        patch.setattr(connection, "ensure_connection", refuse)
        with pytest.raises(CommandError, match="Errors found: 1"):
            call_command("doctor", stdout=output)
    assert "E002" in output.getvalue()
    assert "MAILQUEUE_EVENTS_SECRET is easy" in output.getvalue()


@pytest.mark.only_on("sqlite")
def test_doctor_misses_the_shops_tables_only_if_a_notifier_needs_them():
    Shop.objects.update(synced_at=timezone.now())
    assert not list(doctor.paired_shop())
    Notifier.objects.create(key="notifier")
    assert [problem.code for problem in doctor.paired_shop()] == ["W031"]
