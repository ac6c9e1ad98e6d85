"""The dashboard says whether mail is going out, and what to do if it is not."""

import io
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from mailqueue.accounts import ledger
from mailqueue.admin.charts import charts
from mailqueue.models import Account, Mail, QueueState, Shop, State, Tally
from mailqueue.queue import actions, controls, restore
from mailqueue.sender import lease
from tests.admin.pages import CZECH, confirm, headline, queue_many, words
from tests.support.factories import MailFactory


@pytest.fixture(autouse=True)
def noon_in_prague(db, clock, monkeypatch):
    clock.moment = datetime(2027, 1, 12, 11, tzinfo=UTC)
    monkeypatch.setattr(timezone, "now", clock.now)
    Shop.objects.update(time_zone="Europe/Prague")
    lease.beat()


def test_a_backlog_has_a_finish_in_the_shops_time(viewer):
    queue_many(86)
    assert headline(viewer.get("/admin/")) == "Sending, 86 waiting, done about 12:17"
    czech = viewer.get("/admin/live/", headers=CZECH)
    assert headline(czech) == "Odesílá se, čeká 86 e-mailů, hotovo kolem 12:17"


def test_a_full_cap_says_until_when_and_run_now_keeps_it(operator, drain, mail_server):
    controls.change_settings({"per_hour": 4})
    queue_many(5)
    drain(minutes=2)
    operator.post("/admin/run-now/")
    drain(seconds=30)
    lease.beat()
    page = operator.get("/admin/")
    assert headline(page) == "The hourly cap is full until 13:00"
    assert "Last hour 3 of 4" in words(page)
    assert "Done 3 of 5" in words(page)
    assert len(mail_server.received) == 3


def test_a_silent_worker_is_named_with_its_remedy(viewer, clock):
    clock.advance(minutes=6)
    expected = "No worker has run for 6 minutes: start it with “mailqueue serve”"
    assert headline(viewer.get("/admin/")) == expected


def test_a_stalled_queue_is_not_called_sending(viewer, clock):
    MailFactory()
    clock.advance(minutes=5)
    lease.beat()
    page = viewer.get("/admin/")
    assert headline(page) == "Mail is due, but none is going out"
    assert "Restart the service" in words(page)
    assert "Expected finish" not in words(page)


def test_mail_that_would_age_out_first_is_warned_of(viewer):
    queue_many(20)
    assert "cancelled as too old" not in words(viewer.get("/admin/"))
    controls.change_settings({"per_day": 2})
    assert "cancelled as too old" in words(viewer.get("/admin/"))


def test_pause_stops_mail_and_resume_sends_it(operator, drain, mail_server):
    MailFactory()
    page = operator.post("/admin/pause/", follow=True)
    assert headline(page) == "Paused since 12:00, 1 waiting"
    drain()
    assert not mail_server.received
    operator.post("/admin/resume/")
    drain()
    assert len(mail_server.received) == 1


def test_a_limit_shows_its_reply_then_the_pace_and_a_cap(viewer, drain, clock, mail_server):
    def host(sender):
        recent = [mail for mail in mail_server.received if clock.timestamp() - mail.at < 3600]
        return len(recent) >= 10 and reply

    controls.change_settings({"per_minute": 60})
    reply, mail_server.on_mail = "451 4.7.1 Rate limit exceeded", host
    queue_many(40)
    drain(minutes=5)
    text = words(viewer.get("/admin/"))
    assert "over a limit" in text
    assert "Held since 12:00. Next attempt: 12:06." in text
    assert reply in text
    assert "would probably fit" not in text

    drain(hours=3)
    text = words(viewer.get("/admin/"))
    assert "slowed to 8 an hour" in text
    assert "Setting “mails an hour” to 8 would probably fit" in text


@pytest.mark.parametrize(("button", "sent"), [("resume", 2), ("cancel-revived", 0)])
def test_after_a_restore_staff_choose(operator, clock, drain, mail_server, button, sent):
    queue_many(2)
    clock.advance(minutes=1)
    restore.remember(clock.now())
    assert "restored from a backup" in headline(operator.get("/admin/"))
    question = operator.post(f"/admin/{button}/")
    assert "2 mails that may have gone already?" in headline(question)
    assert f"“{Mail.objects.first().subject}” to customer" in words(question)
    assert QueueState.load().paused_at
    confirm(operator, question)
    drain()
    assert len(mail_server.received) == sent
    assert Mail.objects.filter(state=State.CANCELLED).count() == 2 - sent


@pytest.mark.parametrize("counted", [True, False])
def test_the_shop_shows_its_warnings_and_its_share(viewer, clock, drain, counted):
    controls.change_settings({"count_direct_mail": counted})
    Shop.objects.update(synced_at=clock.now(), warnings=["deferred"])
    ledger.record_direct([("0" * 36, clock.now(), 1)])
    queue_many(3)
    drain()
    text = words(viewer.get("/admin/"))
    assert "Deferred emails are on" in text
    assert "Last heard from 12:00" in text
    assert "The checks for stock changed by imports are off." in text
    assert "Sent directly in 24 hours 1 (25 %)" in text


def test_the_chart_divides_days_at_the_shops_midnight(clock):
    midnight = datetime(2027, 1, 11, 23, tzinfo=UTC)
    for hours, sent in [(0, 1), (-1, 10), (-24 * 6, 100), (-24 * 6 - 1, 1000)]:
        Tally.add(midnight + timedelta(hours=hours), "sent", sent)
    with timezone.override("Europe/Prague"):
        hours, days = charts(clock.now())
    assert [bar.sent for bar in days.bars] == [100, 0, 0, 0, 0, 10, 1]
    assert {bar.label: bar.sent for bar in hours.bars if bar.sent} == {"23:00": 10, "00:00": 1}


def test_the_charts_count_a_mail_once_by_how_it_stands(drain, clock, mail_server):
    def counted():
        (sent_and_failed,) = {(chart.sent, chart.failed) for chart in charts(clock.now())}
        return sent_and_failed

    mail_server.on_rcpt = lambda to: "550 5.1.1 No such user" if "gone" in to else None
    MailFactory()
    drain()
    mended, given_up = MailFactory(to="gone@example.cz"), MailFactory(to="gone2@example.cz")
    for _ in range(3):
        clock.advance(hours=1)
        actions.retry(Mail.objects.all())
        drain()
        assert counted() == (1, 2)
    mail_server.on_rcpt = lambda to: None
    actions.retry(Mail.objects.filter(pk=mended.pk))
    drain()
    actions.cancel(Mail.objects.filter(pk=given_up.pk))
    assert counted() == (len(mail_server.received), 0) == (2, 0)


def test_the_finish_waits_for_mail_that_was_put_off(viewer, clock):
    put_off, _ = MailFactory.create_batch(2)
    Mail.objects.filter(pk=put_off.pk).update(not_before=clock.now() + timedelta(hours=2))
    assert headline(viewer.get("/admin/")) == "Sending, 2 waiting, done about 14:00"


def test_the_checklist_leads_a_new_installation_to_its_first_mail(admin_client, clock, mail_server):
    def next_step():
        return admin_client.get("/admin/").context.get("next_step")

    assert next_step() == "server"
    admin_client.post("/admin/test-mail/", {"sender": "a@example.cz", "recipient": "b@example.cz"})
    assert next_step() == "caps"
    admin_client.post("/admin/keep-caps/")
    assert next_step() == "plugin"
    packed = zipfile.ZipFile(io.BytesIO(admin_client.get("/admin/plugin.zip").getvalue()))
    assert any(name.endswith(".php") for name in packed.namelist())
    Shop.objects.update(synced_at=clock.now())
    assert next_step() == "mail"
    MailFactory()
    assert "Set up the queue" not in words(admin_client.get("/admin/"))


def test_direct_mail_is_counted_over_24_hours_though_the_day_cap_resets(viewer, clock):
    Shop.objects.update(synced_at=clock.now())
    Account.objects.update(day_resets_at="00:00", day_zone="Europe/Prague")
    ledger.record_direct([("0" * 36, clock.now() - timedelta(hours=20), 2)])
    assert "Sent directly in 24 hours 2" in words(viewer.get("/admin/"))
