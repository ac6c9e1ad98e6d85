"""Controls, probes, provisional failures, and what a limit teaches."""

import pytest

from mailqueue import mime
from mailqueue.models import Account, BodyChunk, Mail, State
from mailqueue.monitoring.problems.problem import Severity
from mailqueue.queue import actions, controls
from mailqueue.sender import lease, test_mail
from tests.support.factories import MailFactory
from tests.support.mail_server import HANG_UP
from tests.support.problems import problem_codes
from tests.support.refusals import always, only_for, states
from tests.support.sending import answer, claim_one

pytestmark = pytest.mark.usefixtures("uncapped")


def account():
    return Account.objects.get()


def test_a_control_is_named_counted_and_sent_nothing(drain, clock, mail_server):
    MailFactory(to="jana@example.com"), MailFactory(to="shop@example.cz")
    drain()
    named = []
    mail_server.on_rcpt = lambda to: named.append(to) or ("dead" in to and "550 No")
    MailFactory(to="dead@example.org")
    drain()
    assert named == ["dead@example.org", "dead@example.org", "jana@example.com"]
    assert states()[-1] == State.FAILED
    assert (len(mail_server.received), account().total) == (2, 5)


def test_a_control_that_has_died_does_not_hold_the_account(drain, mail_server):
    MailFactory(to="old@example.com"), MailFactory(to="dead1@example.com")
    drain()
    mail_server.on_rcpt = lambda to: "dead" in to and "550 No"
    MailFactory(to="dead2@example.org")
    drain(minutes=1)
    assert states()[-1] == State.FAILED
    assert not account().hold_since


def test_a_limit_reached_inside_an_envelope_fails_nobody(has_sent, drain, clock, mail_server):
    named, until = [], clock.timestamp() + 600
    mail_server.on_rcpt = lambda to: (
        named.append(to) or (len(named) > 1 and clock.timestamp() < until and "550 No")
    )
    MailFactory(recipients=["a@example.cz", "b@example.cz"])
    drain(minutes=15)
    assert mail_server.recipients == ["a@example.cz", "b@example.cz"]


def test_a_mail_refused_after_the_body_fails_once_others_have_passed(drain, mail_server):
    mail_server.on_data = only_for("odd@example.cz", "554 Computer says no")
    MailFactory(to="odd@example.cz"), MailFactory()
    drain(minutes=4)
    assert states() == [State.FAILED, State.SENT]


def test_that_failure_is_taken_back_when_the_same_refusal_proves_to_pass(drain, mail_server):
    mail_server.on_data = only_for("odd@example.cz", "554 No")
    MailFactory(to="odd@example.cz"), MailFactory()
    drain(minutes=3)
    mail_server.on_data = always("554 No")
    MailFactory()
    drain(minutes=10)
    mail_server.on_data = always(None)
    drain(minutes=10)
    assert states() == [State.SENT] * 3
    assert len(mail_server.received) == 3


def test_a_lone_bad_mail_delays_no_later_mail_and_fails_in_the_end(drain, mail_server):
    mail_server.on_data = only_for("odd@example.cz", "451 4.7.1 Limit, try again in 12 hours")
    MailFactory(to="odd@example.cz")
    drain(hours=5)
    MailFactory()
    drain(seconds=61)
    assert len(mail_server.received) == 1
    drain(days=1)
    assert states() == [State.FAILED, State.SENT]


def test_a_mail_that_raises_fails_alone(drain, mail_server, monkeypatch):
    broken, cursed, _ = MailFactory(), MailFactory(subject="cursed"), MailFactory(subject="fine")
    BodyChunk.objects.filter(mail=broken).update(data=b"not zlib")
    real = mime.for_data_command
    monkeypatch.setattr(
        mime, "for_data_command", lambda data: 1 / 0 if b"cursed" in data else real(data)
    )
    drain()
    assert mail_server.subjects == ["fine"]
    drain(days=2)
    assert states() == [State.FAILED, State.FAILED, State.SENT]
    assert cursed.timeline.first().code == "internal_error"


def test_mail_that_was_already_on_its_way_does_not_lift_a_hold(clock):
    MailFactory.create_batch(4)
    claims = [clock.advance(seconds=1) or claim_one() for _ in range(4)]
    clock.advance(seconds=1)
    for claim, code in zip(claims, [451, 451, 451, 250], strict=True):
        answer(claim, code)
    assert account().hold_since


def test_one_probe_goes_at_a_time_but_a_dead_one_does_not_block_the_next(drain, clock, mail_server):
    refusals = ["451 Rate limit"] * 3
    mail_server.on_data = lambda mail: refusals and refusals.pop()
    MailFactory.create_batch(3)
    drain()
    clock.advance(minutes=1)
    assert claim_one()
    drain(seconds=29)
    assert not mail_server.received
    drain(seconds=5)
    assert len(mail_server.received) == 2


def test_probes_thin_out_and_then_wait_for_the_time_that_the_host_names(drain, clock, mail_server):
    tries = []
    reply = "450 Rate limit, try again in 12 hours"
    mail_server.on_mail = lambda sender: tries.append(clock.timestamp()) or reply
    MailFactory.create_batch(10)
    drain(hours=12)
    assert [round(at - tries[0]) for at in tries[2:]] == [
        0,
        5,
        10,
        15,
        20,
        27,
        36,
        47,
        63,
        84,
        112,
        150,
    ]


def test_a_host_that_wants_quiet_is_left_alone(drain, mail_server):
    Account.objects.update(quiet_hours=24)
    tries = []
    mail_server.on_data = lambda mail: tries.append(mail) or "554 Rejected under suspicion of SPAM"
    for _ in range(4):
        MailFactory.create_batch(3)
        drain(hours=5)
    # Three begin the hold, and one new mail shows that they were not just bad ones.
    assert len(tries) == 4


@pytest.mark.parametrize(("seconds", "window"), [(60, "minute"), (3600, "hour")])
def test_a_cap_is_advised_only_once_the_same_ceiling_is_met_twice(
    drain, clock, mail_server, seconds, window
):
    def host(mail):
        return (
            sum(mail.at - other.at < seconds for other in mail_server.received) >= 30 and "451 No"
        )

    controls.change_settings({"per_minute": 600})
    mail_server.on_data = host
    MailFactory.create_batch(100)
    drain(seconds=1.5 * seconds)
    assert "cap_too_high" not in problem_codes(Severity.NOTICE)
    drain(seconds=4 * seconds)
    assert len(set(mail_server.subjects)) == len(mail_server.received) == 100
    assert (account().advised_window, account().advised_cap) == (window, 24)
    assert "cap_too_high" in problem_codes(Severity.NOTICE)
    assert "slowed" not in problem_codes(Severity.NOTICE)
    if window == "hour":
        controls.dismiss_advice("main")
    else:
        clock.advance(days=7)
    assert "cap_too_high" not in problem_codes(Severity.NOTICE)


def test_a_host_that_puts_off_every_customer_but_not_the_control_is_reported(
    has_sent, drain, mail_server
):
    mail_server.on_rcpt = lambda to: "owner" not in to and "451 Later"
    MailFactory.create_batch(5)
    drain(minutes=20)
    lease.beat()
    assert problem_codes() == ["put_off"]


def test_retry_starts_the_count_of_doubts_again_and_keeps_the_mark(drain, mail_server):
    mail_server.on_data = only_for("odd@example.cz", HANG_UP)
    mail, _ = MailFactory(to="odd@example.cz"), MailFactory()
    drain(hours=1)
    assert states()[0] == State.FAILED
    actions.retry(Mail.objects.all())
    drain()
    mail.refresh_from_db()
    assert (mail.state, mail.doubts) == (State.PENDING, 4)


@pytest.mark.parametrize("stage", ["on_ehlo", "on_mail", "on_rcpt", "on_data"])
def test_a_failed_test_mail_holds_nothing_and_is_no_failed_mail(drain, mail_server, stage):
    setattr(mail_server, stage, always("550 5.1.1 User unknown"))
    for _ in range(3):
        assert test_mail.send("shop@example.cz", "eva@example.cz").explanation.remedy
    assert not {"failed_mail", "short_hold"} & set(problem_codes(Severity.NOTICE))
    setattr(mail_server, stage, always(None))
    MailFactory()
    drain()
    assert len(mail_server.received) == 1
