"""Hosts whose answers point at the wrong cause, and shops with little mail to compare."""

import random

import pytest
from aiosmtpd.smtp import AuthResult

from mailqueue.models import Account, Mail, State
from mailqueue.queue import actions
from mailqueue.sender import lease, test_mail
from tests.support.factories import MailFactory
from tests.support.mail_server import HANG_UP, MailServer, busiest
from tests.support.problems import problem_codes
from tests.support.refusals import always, only_for

pytestmark = pytest.mark.only_on("sqlite")


def within(mail_server, clock, seconds):
    return [mail for mail in mail_server.received if clock.timestamp() - mail.at < seconds]


@pytest.mark.parametrize("also", [[], ["archiv@example.cz"]])
def test_the_shops_own_domain_proves_nothing_about_customers(drain, clock, mail_server, also):
    until = clock.timestamp() + 1800
    mail_server.on_rcpt = lambda to: (
        clock.timestamp() < until and "example.cz" not in to and "554 5.7.1 Relay access denied"
    )
    test_mail.send("shop@example.cz", "owner@example.cz")
    for n in range(5):
        MailFactory(recipients=[f"customer{n}@example.com", *also])
        MailFactory(to="owner@example.cz")
        drain(minutes=4)
    drain(hours=1)
    assert len([to for to in mail_server.recipients if "customer" in to]) == 5


def test_a_limit_on_new_addresses_spares_the_control_and_fails_nobody(
    has_sent, drain, clock, mail_server
):
    def host(to):
        seen = {mail.recipients[0] for mail in within(mail_server, clock, 3600)}
        return "owner" not in to and to not in seen and len(seen) >= 10 and "550 No"

    mail_server.on_rcpt = host
    MailFactory.create_batch(30)
    drain(hours=4)
    assert len(set(mail_server.subjects)) == len(mail_server.received) == 30


@pytest.mark.parametrize("stage", ["on_rcpt", "on_data"])
def test_a_trickle_just_over_the_limit_fails_nothing(has_sent, drain, clock, mail_server, stage):
    setattr(mail_server, stage, lambda _: len(within(mail_server, clock, 3600)) >= 10 and "550 No")
    for _ in range(35):
        MailFactory()
        drain(minutes=4)
        assert not Mail.objects.filter(state=State.FAILED).exists()
    drain(hours=2)
    assert len(set(mail_server.subjects)) == len(mail_server.received) == 35


def test_a_lone_mail_in_doubt_is_repeated_ever_more_rarely(has_sent, drain, mail_server):
    mail_server.on_data = always(HANG_UP)
    MailFactory(subject="lone")
    drain(hours=9)
    assert mail_server.subjects == ["lone"] * 4
    mail_server.on_data = always(None)
    MailFactory(subject="next")
    drain(minutes=1)
    assert mail_server.subjects[4:] == ["next", "lone"]


@pytest.mark.parametrize("quiet_hours", [0, 24])
def test_good_mail_among_bad_soon_ends_a_lone_mails_hold(has_sent, drain, mail_server, quiet_hours):
    Account.objects.update(quiet_hours=quiet_hours)
    mail_server.on_data = lambda mail: "bad" in mail.subject and "552 Line limit exceeded"
    MailFactory(subject="bad")
    drain(hours=3)
    for subject in ["good"] if quiet_hours else ["bad 2", "good", "bad 3"]:
        MailFactory(subject=subject)
    drain(minutes=2)
    assert mail_server.subjects == ["good"]


@pytest.mark.parametrize("reply", ["454 Too many login attempts", "535 Try again in 60 seconds"])
def test_a_refused_login_is_tried_thrice_an_hour_whatever_it_says(drain, clock, settings, reply):
    def refuse(*details):
        times.append(clock.timestamp())
        return AuthResult(success=False, handled=False, message=reply)

    times = []
    with MailServer(authenticator=refuse, auth_require_tls=False) as server:
        settings.MAIL_SERVER = settings.MAIL_SERVER | {
            "port": server.port,
            "user": "shop",
            "password": "wrong",
        }
        for _ in range(9):
            MailFactory()
            drain(minutes=20)
    assert busiest(times, 3600) == 3
    assert round(times[1] - times[0]) == 60


@pytest.mark.parametrize(
    ("stage", "reply", "cause"),
    [
        ("on_data", "552 5.3.4 Message size exceeds fixed limit", "message"),
        ("on_rcpt", "553 5.7.1 <shop@example.cz>: Sender address rejected: not owned", "sender"),
    ],
)
def test_staff_are_told_the_right_cause(has_sent, drain, mail_server, stage, reply, cause):
    setattr(mail_server, stage, always(reply))
    MailFactory()
    drain(minutes=5)
    assert Account.objects.get().hold_cause == cause


def test_second_tries_of_dead_addresses_give_way_to_good_mail(has_sent, drain, mail_server):
    mail_server.on_rcpt = lambda to: "dead" in to and "550 5.1.1 Unknown user"
    for n in range(20):
        MailFactory(to=f"dead{n}@example.com")
    drain(minutes=5)
    MailFactory.create_batch(3)
    drain(minutes=1)
    assert len(mail_server.received) == 3


def test_a_body_refused_for_the_archives_sake_reaches_the_customer(has_sent, drain, mail_server):
    mail_server.on_data = only_for("archiv@example.cz", "552 5.2.2 Mailbox full")
    mail = MailFactory(recipients=["archiv@example.cz", "jana@example.com"])
    MailFactory(to="eva@example.com")
    drain(minutes=15)
    assert mail_server.recipients == ["eva@example.com", "jana@example.com"]
    assert [to.state for to in mail.recipients.all()] == [State.FAILED, State.SENT]


@pytest.mark.parametrize(("stage", "count"), [("on_rcpt", 4), ("on_mail", 1)])
def test_mail_that_is_only_put_off_outlasts_a_weekend(has_sent, drain, mail_server, stage, count):
    setattr(mail_server, stage, lambda address: "owner" not in address and "450 Later")
    MailFactory.create_batch(count)
    drain(hours=40)
    setattr(mail_server, stage, always(None))
    drain(hours=4)
    assert len(mail_server.received) == count


def test_cancelling_the_only_refused_mail_ends_its_hold(has_sent, drain, mail_server):
    mail_server.on_data = always("554 Spam")
    MailFactory()
    drain(hours=1)
    actions.cancel(Mail.objects.all())
    drain(seconds=1)
    assert not Account.objects.get().hold_since


def place_order(n):
    MailFactory(to="admin@example.cz"), MailFactory(to=f"customer{n}@example.com")


def test_new_order_mail_convicts_no_customer_past_a_limit(has_sent, drain, clock, mail_server):
    def host(mail):
        relayed = [m for m in within(mail_server, clock, 3600) if "customer" in m.recipients[0]]
        return "customer" in mail.recipients[0] and len(relayed) >= 10 and "550 No"

    mail_server.on_data = host
    for n in range(16):
        place_order(n)
        drain(minutes=3)
    drain(hours=1)
    assert len(set(mail_server.subjects)) == len(mail_server.received) == 32


def test_staff_are_told_though_new_order_mail_ends_every_hold(has_sent, drain, mail_server):
    mail_server.on_rcpt = lambda to: "example.cz" not in to and "554 Relay access denied"
    for n in range(6):
        place_order(n)
        drain(minutes=10)
        lease.beat()
        assert n < 3 or problem_codes() == ["put_off"]


def test_put_off_mail_is_tried_during_a_bad_mails_hold(has_sent, drain, clock, mail_server):
    until = clock.timestamp() + 300
    mail_server.on_rcpt = lambda to: "jana" in to and clock.timestamp() < until and "451 Greylisted"
    mail_server.on_data = only_for("bad@example.com", "554 Spam")
    MailFactory(to="jana@example.com")
    drain(minutes=2)
    MailFactory(to="bad@example.com")
    drain(minutes=13)
    assert mail_server.recipients == ["jana@example.com"]


def test_a_mail_refused_once_keeps_its_place_in_a_backlog(drain, mail_server):
    refusals = ["451 4.3.0 Error"]
    mail_server.on_data = lambda mail: refusals and refusals.pop()
    first, *_ = MailFactory.create_batch(20)
    drain(seconds=15)
    assert mail_server.subjects == [first.subject]


def test_a_mail_always_in_doubt_rests_though_such_doubts_have_passed(drain, mail_server):
    once = [HANG_UP]
    mail_server.on_data = lambda mail: once.pop() if once else mail.subject == "odd" and HANG_UP
    MailFactory(to="eva@example.com")
    drain(minutes=10)
    MailFactory(to="jana@example.com", subject="odd")
    for n in range(24):
        drain(minutes=30)
        place_order(n)
    assert mail_server.subjects.count("odd") <= 5


def test_a_sliding_limit_that_a_trickle_filled_is_not_taken_for_a_tiny_one(
    has_sent, drain, clock, mail_server
):
    mail_server.on_rcpt = lambda to: len(within(mail_server, clock, 3600)) >= 10 and "451 No"
    chance = random.Random(0)
    for n in range(20):
        place_order(n)
        drain(seconds=chance.expovariate(1 / 240))
    for _ in range(5):
        drain(hours=1)
        assert (Account.objects.get().slowed_seconds or 0) < 360 / 0.6
    assert len(mail_server.received) == 40


def test_holds_that_bad_mail_caused_teach_no_limit(has_sent, drain, mail_server):
    once = ["451 Error"]
    mail_server.on_data = lambda mail: (
        once.pop() if once else "customer" in mail.recipients[0] and "554 No"
    )
    for n in range(5):
        place_order(n)
        drain(minutes=20)
        assert Account.objects.values_list("slowed_seconds", "advised_at").get() == (None, None)


def test_further_tries_of_put_off_mail_give_way_to_new_mail(has_sent, drain, mail_server):
    mail_server.on_rcpt = lambda to: "busy" in to and "451 Later"
    for n in range(15):
        MailFactory(to=f"to{n}@busy.example")
    drain(minutes=6)
    for count in range(1, 6):
        MailFactory(to=f"eva{count}@example.com")
        drain(minutes=2)
        assert len(mail_server.received) == count


def test_a_hang_up_at_one_address_delays_no_later_mail(has_sent, drain, mail_server):
    mail_server.on_rcpt = only_for("odd@example.com", HANG_UP)
    MailFactory(to="odd@example.com")
    drain(hours=3)
    MailFactory()
    drain(minutes=1)
    assert len(mail_server.received) == 1


@pytest.mark.parametrize(
    ("owner", "kind"), [("shop@mail.example.cz", "note"), ("me@second.example", "new_order")]
)
def test_the_shops_other_addresses_prove_nothing_either(drain, clock, mail_server, owner, kind):
    until = clock.timestamp() + 1800
    mail_server.on_rcpt = lambda to: clock.timestamp() < until and to != owner and "554 No relay"
    for n in range(5):
        MailFactory(to=owner, kind=kind), MailFactory(to=f"customer{n}@example.com")
        drain(minutes=5)
    drain(minutes=30)
    assert len(mail_server.received) == 10
