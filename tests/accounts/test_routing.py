"""Backup, overflow and routed accounts, counted at two mail servers."""

import contextlib
from datetime import UTC, datetime, time

import pytest

from mailqueue.accounts import editing
from mailqueue.models import Account, Kind, Mail
from mailqueue.monitoring.status import Status
from mailqueue.queue import controls
from mailqueue.sender import lease, test_mail
from tests.support.factories import MailFactory
from tests.support.mail_server import MailServer
from tests.support.problems import problem_codes
from tests.support.refusals import always

URGENT = "customer_processing_order"


@pytest.fixture
def add(drain, clock, mail_server):
    """Adds an account with a server of its own, tested for example.cz, and returns the server."""
    controls.change_settings({"per_minute": 60})
    with contextlib.ExitStack() as stack:

        def add(name, use, **values):
            server = stack.enter_context(MailServer(clock=clock.timestamp))
            address = {"host": "127.0.0.1", "port": server.port, "security": "none"}
            editing.add(name, {"use": use, "per_minute": 60, **address, **values})
            test_mail.send("shop@example.cz", "owner@example.com", account=name)
            assert server.received.pop()
            clock.advance(days=1)
            return server

        yield add


@pytest.mark.parametrize("stage", ["on_ehlo", "on_rcpt", "on_data"])
def test_a_backup_takes_over_after_a_minute_and_mail_returns(add, drain, clock, mail_server, stage):
    spare, start = add("spare", "backup", per_minute=30), clock.timestamp()
    setattr(mail_server, stage, lambda value: len(mail_server.received) >= 20 and "421 Down")
    MailFactory.create_batch(100)
    drain(minutes=2)
    lease.beat()
    assert problem_codes() == ["backup_in_use"]
    drain(minutes=5)
    assert 79 <= spare.received[0].at - start <= 90
    assert len(set(mail_server.subjects + spare.subjects)) == 20 + len(spare.received) == 100
    assert spare.busiest(59.999) <= 30

    setattr(mail_server, stage, always(None))
    drain(minutes=10)
    MailFactory(subject="back")
    drain(seconds=1)
    assert mail_server.subjects[-1] == "back"


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("stage", ["on_rcpt", "on_data"])
def test_a_backup_stays_in_use_between_a_quiet_shops_mails(add, drain, clock, mail_server, stage):
    def delay_at(server):
        count, start = len(server.received), clock.timestamp()
        MailFactory()
        drain(minutes=10)
        return [round(mail.at - start, 3) for mail in server.received[count:]]

    spare = add("spare", "backup")
    assert delay_at(mail_server) == [0]
    setattr(mail_server, stage, always("451 4.3.0 Local error"))
    assert delay_at(spare) == [121]
    for _ in range(2):
        assert delay_at(spare) == [0]
        lease.beat()
        assert problem_codes() == ["backup_in_use"]
    setattr(mail_server, stage, always(None))
    assert delay_at(mail_server) == [0]


def test_a_server_that_died_in_a_mail_is_seen_to_be_back_with_no_mail(add, drain, mail_server):
    def die(to):
        mail_server.on_ehlo, mail_server.on_rcpt = always("421 Down"), always(None)
        return "421 Shutting down"

    spare, mail_server.on_rcpt = add("spare", "backup"), die
    MailFactory.create_batch(3)
    drain(minutes=5)
    assert len(spare.received) == 3
    mail_server.on_ehlo = always(None)
    drain(minutes=5)
    lease.beat()
    assert problem_codes() == []


def test_a_backup_takes_only_urgent_mail_from_a_full_cap(add, drain, mail_server):
    spare = add("spare", "backup")
    controls.change_settings({"per_hour": 10})
    MailFactory.create_batch(12)
    drain(minutes=1)
    for subject in ["first", "second"]:
        MailFactory(kind=URGENT, subject=subject)
    drain(seconds=5)
    assert (len(mail_server.received), mail_server.subjects[-1]) == (10, "first")
    assert spare.subjects == ["second"]


def test_overflow_takes_what_the_day_cannot_at_its_own_cap(add, drain, clock, mail_server):
    spare = add("spare", "overflow", per_minute=120)
    controls.change_settings({"per_day": 40})
    MailFactory.create_batch(100)
    expected = Status().forecast.finish().timestamp()
    drain(minutes=2)
    assert (len(mail_server.received), len(spare.received)) == (36, 64)
    assert spare.received[-1].at - spare.received[0].at == pytest.approx(63 / 2)
    assert expected == pytest.approx(spare.received[-1].at, abs=2, rel=0)


def test_overflow_helps_a_main_that_its_host_has_slowed(add, drain, clock, mail_server):
    spare = add("spare", "overflow")
    mail_server.on_data = lambda mail: (
        any(mail.at - other.at < 25 for other in mail_server.received) and "451 Slow down"
    )
    MailFactory.create_batch(60)
    drain(minutes=8)
    assert len(set(mail_server.subjects + spare.subjects)) == 60


def test_spares_step_in_in_their_order(add, drain, mail_server):
    first, second = add("first", "backup", per_hour=10), add("second", "backup")
    mail_server.on_ehlo = always("421 Down")
    MailFactory.create_batch(15)
    drain(minutes=2)
    assert (len(first.received), len(second.received)) == (9, 6)
    assert first.received[-1].at <= second.received[0].at


def test_a_routed_account_takes_only_its_kinds_and_senders(add, drain, mail_server):
    routed = add("news", "routed", senders=["news@example.cz"])
    MailFactory(subject="kind", kind="customer_note"), MailFactory(subject="other")
    MailFactory(subject="sender", sender="News@example.cz")
    Kind.objects.filter(key="customer_note").update(account=Account.objects.get(name="news"))
    drain()
    assert (routed.subjects, mail_server.subjects) == (["kind", "sender"], ["other"])

    mail_server.on_ehlo = always("421 Down")
    MailFactory(), MailFactory(subject="while main is held", kind="customer_note")
    drain(minutes=5)
    assert routed.subjects[2:] == ["while main is held"]


def test_an_account_is_used_only_for_domains_that_it_was_tested_for(add, drain, mail_server):
    spare = add("spare", "backup", senders=["shop@other.cz"])
    MailFactory(subject="foreign", sender="shop@other.cz")
    Mail.objects.filter(subject="foreign").update(from_domain="other.cz")
    MailFactory(subject="ours")
    mail_server.on_ehlo = always("421 Down")
    drain(minutes=20)
    lease.beat()
    assert (spare.subjects, problem_codes()) == (["ours"], ["long_hold"])
    mail_server.on_ehlo = always(None)
    drain(minutes=10)
    assert mail_server.subjects == ["foreign"]


def test_a_pause_stops_every_account(add, drain, mail_server):
    routed = add("news", "routed", senders=["news@example.cz"])
    controls.pause()
    MailFactory(), MailFactory(sender="news@example.cz")
    drain(hours=1)
    assert not routed.received + mail_server.received


@pytest.mark.parametrize(
    ("start", "resets"),
    [
        ("2027-03-27T12:00", ["2027-03-27T23:00", "2027-03-28T22:00"]),
        ("2027-10-30T12:00", ["2027-10-30T22:00", "2027-10-31T23:00"]),
    ],
)
def test_a_day_cap_resets_at_local_midnight_across_summer_time(
    drain, clock, mail_server, start, resets
):
    clock.moment = datetime.fromisoformat(start).replace(tzinfo=UTC)
    Account.objects.update(
        per_minute=60, per_day=2, day_resets_at=time(0), day_zone="Europe/Prague"
    )
    MailFactory.create_batch(6, kind=URGENT)
    drain(days=2)
    times = [
        f"{datetime.fromtimestamp(mail.at, UTC):%Y-%m-%dT%H:%M}" for mail in mail_server.received
    ]
    assert times == [at for at in [start, *resets] for _ in range(2)]


@pytest.mark.only_on("sqlite")
def test_mail_that_passes_through_a_backup_clears_the_mail_that_failed_like_it(
    add, drain, mail_server
):
    spare = add("spare", "backup")
    mail_server.on_rcpt = lambda to: "outside" in to and "550 No"
    for n in range(20):
        MailFactory(to=f"{'outside' if n % 4 else 'inside'}{n}@example.com")
    drain(hours=9)
    mail_server.on_rcpt = always(None)
    drain(hours=9)
    assert spare.received
    assert len(set(mail_server.subjects + spare.subjects)) == 20


@pytest.mark.only_on("sqlite")
def test_what_only_the_backup_refuses_goes_once_main_is_back(add, drain, mail_server):
    spare = add("spare", "backup")
    spare.on_rcpt = lambda to: "owner" not in to and "554 Email address is not verified"
    mail_server.on_ehlo = always("421 Down")
    for _ in range(4):
        MailFactory(), MailFactory(to="owner@example.com")
        drain(minutes=5)
    mail_server.on_ehlo = always(None)
    drain(hours=5)
    assert len(set(mail_server.subjects + spare.subjects)) == 8


@pytest.mark.only_on("sqlite")
def test_a_backup_does_not_disturb_the_quiet(add, drain, mail_server):
    spare, tries = add("spare", "backup"), []
    Account.objects.filter(name="main").update(quiet_hours=24)
    mail_server.on_data = lambda mail: tries.append(mail) or "554 Rejected under suspicion of SPAM"
    for _ in range(8):
        MailFactory()
        drain(minutes=30)
    assert (len(spare.received), len(tries)) == (8, 4)
