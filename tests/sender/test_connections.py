"""Further connections, in real time."""

import asyncio
import os
import signal
import time
from datetime import timedelta
from threading import Event

import pytest

from mailqueue import clock
from mailqueue.models import Account, LogEntry, Stage
from mailqueue.queue import controls
from mailqueue.sender import lease
from mailqueue.sender.loop import Sender, Stop
from mailqueue.smtp import session
from mailqueue.smtp.replies import Reply
from tests.support.factories import MailFactory
from tests.support.mail_server import HANG_UP, asking_for_login
from tests.support.problems import problem_codes

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture
def most_at_once(mail_server):
    """Makes each mail take a while, and gives the most that the server had in hand."""
    in_hand, seen = set(), [0]

    async def dawdle(mail):
        in_hand.add(mail.peer)
        seen.append(len(in_hand))
        await asyncio.sleep(0.2)
        in_hand.remove(mail.peer)

    mail_server.on_data = dawdle
    return lambda: max(seen)


@pytest.mark.parametrize(("allowed", "used"), [(8, range(4, 9)), (2, [2]), (1, [1])])
def test_a_slow_server_gets_as_many_connections_as_allowed(
    uncapped, mail_server, most_at_once, allowed, used
):
    Account.objects.update(max_connections=allowed)
    MailFactory.create_batch(5 * allowed)
    Sender().run()
    assert len(set(mail_server.subjects)) == len(mail_server.received) == 5 * allowed
    assert most_at_once() in used


def test_one_connection_is_enough_where_it_fills_the_cap(db, mail_server):
    controls.change_settings({"per_minute": 60})
    MailFactory.create_batch(3)
    Sender().run()
    assert len({mail.peer for mail in mail_server.received}) == 1


def test_a_refused_further_connection_means_fewer_and_no_hold(uncapped, mail_server, most_at_once):
    greetings = []
    mail_server.on_ehlo = lambda name: (
        greetings.append(name) or (len(greetings) == 3 and "421 Too many")
    )
    MailFactory.create_batch(12)
    assert Sender().run() == Stop.IDLE
    assert len(mail_server.received) == 12
    assert not LogEntry.objects.filter(code__in=["throttle", "transport"]).exists()
    assert Account.objects.get().connections_allowed in range(1, 8)


@pytest.mark.parametrize(
    ("stage", "reply"),
    [("on_data", "432 4.3.2 Concurrent connections limit exceeded"), ("on_mail", HANG_UP)],
)
def test_further_connections_refused_at_their_first_mail_mean_fewer_and_no_hold(
    uncapped, mail_server, stage, reply
):
    def refuse_beyond_two(value):
        if asyncio.current_task() not in admitted and len(admitted) >= 2:
            return reply
        admitted.add(asyncio.current_task())
        return None

    admitted, mail_server.delay = set(), lambda: 0.1
    setattr(mail_server, stage, refuse_beyond_two)
    MailFactory.create_batch(16)
    assert Sender().run() == Stop.IDLE
    assert len(set(mail_server.subjects)) == len(mail_server.received) == 16
    assert not LogEntry.objects.filter(code__in=["throttle", "transport"]).exists()
    assert Account.objects.get().connections_allowed == 2


def test_one_mail_refused_on_a_further_connection_does_not_mean_fewer(
    uncapped, mail_server, most_at_once
):
    def refuse_first_mail_of_second_connection(mail):
        peers.add(mail.peer)
        if len(peers) == 2 and not spam:
            spam.append(mail.subject)
        return "554 Spam" if mail.subject in spam else dawdle(mail)

    peers, spam, dawdle = set(), [], mail_server.on_data
    mail_server.on_data = refuse_first_mail_of_second_connection
    MailFactory.create_batch(40)
    Sender().run()
    assert len(mail_server.received) == 39
    assert most_at_once() >= 4
    assert not Account.objects.get().connection_refused_at


def test_a_short_outage_does_not_mean_fewer(uncapped, mail_server, most_at_once, monkeypatch):
    def refuse_until_held(name):
        is_down = len(mail_server.received) >= 20 and not was_held.is_set()
        return is_down and "421 Restarting"

    monkeypatch.setattr("mailqueue.accounts.holds.SHORTEST_WAIT", timedelta())
    mail_server.on_ehlo, was_held = refuse_until_held, Event()
    Account.objects.update(max_connections=3, mails_per_connection=2)
    MailFactory.create_batch(40)
    Sender().run(on_step=lambda: Account.objects.get().hold_since and was_held.set())
    assert was_held.is_set()
    assert len(mail_server.received) == 40
    assert not Account.objects.get().connection_refused_at


def test_a_refusal_beside_a_stalled_mail_causes_no_storm_of_connections(
    uncapped, mail_server, monkeypatch
):
    def host(mail):
        return asyncio.sleep(2) if mail.subject == "slow" else mail.subject == "bad" and "451 Later"

    monkeypatch.setattr("mailqueue.sender.channel.SILENT_SECONDS", 0.3)
    greetings = []
    mail_server.on_ehlo, mail_server.on_data = greetings.append, host
    for subject in ["first", "slow", "bad", "last"]:
        MailFactory(subject=subject)
    Sender().run()
    assert set(mail_server.subjects) == {"first", "slow", "last"}
    assert len(greetings) <= 10


@pytest.mark.parametrize("allowed", [1, 8])
def test_a_connection_that_is_never_greeted_stops_no_other(
    uncapped, mail_server, most_at_once, monkeypatch, allowed
):
    async def ignore_the_second(name):
        greetings.append(name)
        for _ in range(300 * (len(greetings) == 2)):
            if len(mail_server.received) < 8:
                await asyncio.sleep(0.05)
            else:
                outlasted.set()

    monkeypatch.setattr("mailqueue.sender.channel.SILENT_SECONDS", 1.5)
    monkeypatch.setattr("mailqueue.accounts.holds.SHORTEST_WAIT", timedelta())
    Account.objects.update(mails_per_connection=3, max_connections=allowed)
    greetings, outlasted, mail_server.on_ehlo = [], Event(), ignore_the_second
    MailFactory.create_batch(8)
    Sender().run()
    assert (len(mail_server.received), outlasted.is_set()) == (8, True)


def test_a_host_that_ignores_further_connections_means_fewer_and_no_hold(
    uncapped, mail_server, most_at_once, monkeypatch
):
    async def greet_one_at_a_time(name):
        if admitted and not admitted[-1].done():
            await asyncio.sleep(4)
            return HANG_UP
        return admitted.append(asyncio.current_task())

    monkeypatch.setattr("mailqueue.sender.channel.SILENT_SECONDS", 2)
    Account.objects.update(mails_per_connection=3)
    admitted, mail_server.on_ehlo = [], greet_one_at_a_time
    MailFactory.create_batch(8)
    assert Sender().run() == Stop.IDLE
    assert len(mail_server.received) == 8
    assert not LogEntry.objects.filter(code="transport").exists()


class SessionLimit:
    """Admits a login only while fewer than so many sessions are open."""

    def __init__(self, most):
        self.most, self.sessions, self.refusals = most, [], 0

    def __call__(self, connection):
        if sum(bool(other.transport) for other in self.sessions) >= self.most:
            self.refusals += 1
            return False
        self.sessions.append(connection)
        return True


def test_connections_count_in_the_order_in_which_they_log_in(uncapped, settings):
    def be_slow_with_the_second(name):
        greetings.append(name)
        return len(greetings) == 2 and asyncio.sleep(0.7)

    greetings = []
    with asking_for_login(settings, SessionLimit(2)) as server:
        server.delay, server.on_ehlo = lambda: 0.15, be_slow_with_the_second
        Account.objects.update(max_connections=3, mails_per_connection=100)
        MailFactory.create_batch(20)
        assert Sender().run() == Stop.IDLE
    assert len(server.received) == 20


@pytest.mark.parametrize(("allowed", "refused_after"), [(1, 0), (2, 0), (1, 1.5)])
def test_a_login_refused_for_a_further_connection_is_no_wrong_password(
    uncapped, settings, monkeypatch, allowed, refused_after
):
    def hear_refusals_late(*details):
        try:
            log_in(*details)
        except OSError:
            time.sleep(refused_after)
            raise

    limit, log_in = SessionLimit(allowed), session.log_in
    monkeypatch.setattr(session, "log_in", hear_refusals_late)
    with asking_for_login(settings, limit) as server:
        server.delay = lambda: 0.1
        MailFactory.create_batch(35)
        assert Sender().run() == Stop.IDLE
    assert len(server.received) == 35
    assert 1 <= limit.refusals <= 3
    assert not LogEntry.objects.filter(code__in=["throttle", "transport"]).exists()


def test_a_password_changed_during_a_burst_is_not_tried_on_every_connection(uncapped, settings):
    def check(connection):
        logins.append(len(server.received) < 30)
        return logins[-1]

    logins = []
    with asking_for_login(settings, check) as server:
        server.delay = lambda: 0.05
        MailFactory.create_batch(100)
        assert Sender().run() == Stop.HELD
    assert logins.count(True) >= 4
    assert 1 <= logins.count(False) <= 3


def test_a_stalled_mail_holds_up_no_other_past_the_end_of_the_run(db, mail_server, monkeypatch):
    async def stall(mail):
        for _ in range(100):
            if mail.subject != "slow" or mail_server.received:
                break
            await asyncio.sleep(0.05)

    monkeypatch.setattr("mailqueue.sender.channel.SILENT_SECONDS", 0.5)
    mail_server.on_data = stall
    controls.change_settings({"per_minute": 60})
    MailFactory(subject="slow"), MailFactory(subject="next")
    Sender().run(0.3)
    assert mail_server.subjects == ["next", "slow"]


def test_a_signal_ends_the_wait_for_a_reconnect(uncapped, mail_server, monkeypatch):
    def hang_up_and_go_dark(sender):
        if mail_server.received:
            monkeypatch.setattr(session, "connect", never_connect)
            return HANG_UP
        return None

    def never_connect(*details):
        os.kill(os.getpid(), signal.SIGUSR1)
        waits.append(over.wait(30))
        raise session.Refused(Reply(Stage.AUTH, 0, ""))

    monkeypatch.setattr("mailqueue.sender.loop.LAST_ANSWER_SECONDS", 0.2)
    Account.objects.update(max_connections=1)
    mail_server.on_mail, over, waits, sender = hang_up_and_go_dark, Event(), [], Sender()
    _, mail = MailFactory.create_batch(2)
    with sender.stopping_on_signals(signal.SIGUSR1):
        assert (sender.run(), waits) == (Stop.SIGNAL, [])
    over.set()
    mail.refresh_from_db()
    assert (mail.state, mail.doubts) == ("pending", 0)


def test_a_slow_greeting_is_waited_for_past_the_end_of_the_run(uncapped, mail_server, monkeypatch):
    monkeypatch.setattr("mailqueue.sender.loop.SLOW_SECONDS", 0.1)
    monkeypatch.setattr("mailqueue.sender.channel.SILENT_SECONDS", 0.3)
    mail_server.on_ehlo = lambda name: asyncio.sleep(1)
    MailFactory()
    Sender().run(0.5)
    assert len(mail_server.received) == 1
    codes = LogEntry.objects.filter(level__gte=20).order_by("pk").values_list("code", flat=True)
    assert list(codes)[-2:] == ["transport", "hold_lifted"]


def test_a_slow_probe_does_not_keep_good_mail_waiting(uncapped, mail_server, monkeypatch):
    monkeypatch.setattr("mailqueue.sender.claiming.PROBE_SLOW_AFTER", timedelta(seconds=0.2))
    monkeypatch.setattr("mailqueue.sender.channel.SILENT_SECONDS", 0.2)
    monkeypatch.setattr("mailqueue.sender.pool.LOOK_SECONDS", 0.1)
    Account.objects.update(streak=1, refused_at=clock.now(), refused_stage=Stage.RCPT)

    async def stall(to):
        while "slow" in to and not mail_server.received:
            await asyncio.sleep(0.05)

    mail_server.on_rcpt = stall
    MailFactory(to="slow@example.cz"), MailFactory(to="good@example.cz")
    Sender().run(20)
    assert mail_server.recipients == ["good@example.cz", "slow@example.cz"]


def test_an_attempt_that_never_ends_is_reported_and_given_up(uncapped, mail_server, monkeypatch):
    monkeypatch.setattr("mailqueue.sender.loop.RENEW_SECONDS", 0.1)
    monkeypatch.setattr("mailqueue.sender.loop.LONGEST_ATTEMPT_SECONDS", 1)
    monkeypatch.setattr("mailqueue.monitoring.problems.of_sending.STALLED_AFTER", timedelta())
    mail_server.on_data = lambda mail: asyncio.sleep(600)
    mail, told = MailFactory(), set()
    lease.beat()
    Sender().run(20, on_step=lambda: told.update(problem_codes()))
    mail.refresh_from_db()
    assert (mail.state, mail.reason, "slow_server" in told) == ("pending", "in_doubt", True)


def test_a_signal_ends_the_wait_for_an_answer_to_the_body(uncapped, mail_server, monkeypatch):
    monkeypatch.setattr("mailqueue.sender.loop.LAST_ANSWER_SECONDS", 0.2)
    mail_server.on_data = lambda mail: os.kill(os.getpid(), signal.SIGUSR1) or asyncio.sleep(600)
    mail, sender = MailFactory(), Sender()
    with sender.stopping_on_signals(signal.SIGUSR1):
        assert sender.run() == Stop.SIGNAL
    mail.refresh_from_db()
    assert (mail.state, mail.doubts) == ("pending", 1)
