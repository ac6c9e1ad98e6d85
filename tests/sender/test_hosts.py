"""What real hosts have been seen to do."""

import pytest

from mailqueue.models import Account, Mail, State
from mailqueue.queue import controls
from mailqueue.sender import lease
from tests.support.factories import MailFactory
from tests.support.mail_server import HANG_UP
from tests.support.problems import problem_codes
from tests.support.refusals import always, only_for

GMX = (
    "550-Requested action not taken: mailbox unavailable\r\n"
    "550 Failure sending mail. Try again later"
)
ARCHIVE = "archiv@example.cz"


@pytest.fixture(autouse=True, params=["with a history", "new"])
def account(request, db):
    controls.change_settings({"per_minute": 60})
    if request.param != "new":
        request.getfixturevalue("has_sent")


def held():
    return bool(Account.objects.get().hold_since)


def failed():
    return Mail.objects.filter(state=State.FAILED)


def test_a_limit_worded_as_a_dead_mailbox_is_a_hold(drain, mail_server):
    mail_server.on_rcpt = lambda to: GMX if len(mail_server.received) >= 5 else None
    MailFactory.create_batch(100)
    drain(seconds=10)
    assert held()
    drain(hours=1)
    assert not failed()
    mail_server.on_rcpt = always(None)
    drain(minutes=30)
    assert len(set(mail_server.subjects)) == len(mail_server.received) == 100


def test_a_host_whose_dns_is_down_is_a_hold_and_then_an_alert(client, drain, mail_server):
    mail_server.on_rcpt = lambda to: (
        f"450 4.1.2 <{to}>: Recipient address rejected: Domain not found"
    )
    MailFactory.create_batch(20)
    drain(hours=9)
    lease.beat()
    assert client.get("/healthz").json()["troubles"] == ["long_hold"]
    assert not failed()


def test_a_host_that_hangs_up_after_every_body_doubles_few_mails(drain, clock, mail_server):
    until = clock.timestamp() + 240
    mail_server.on_data = lambda mail: mail.at < until and HANG_UP
    MailFactory.create_batch(50)
    drain(seconds=5)
    assert held()
    drain(minutes=10)
    assert len(set(mail_server.subjects)) == 50
    assert len(mail_server.received) - 50 == sum(Mail.objects.values_list("doubts", flat=True)) <= 7
    assert not failed()


def test_dead_addresses_in_a_row_fail_and_the_rest_go(drain, clock, mail_server):
    mail_server.on_rcpt = lambda to: "dead" in to and "550 5.1.0 Recipient rejected"
    for n in range(20):
        MailFactory(to=f"dead{n}@example.cz")
    MailFactory.create_batch(20)
    drain(seconds=45)
    assert len(mail_server.received) == 20
    drain(minutes=2)
    # That might have been a limit, so the last is tried for a day.
    assert (failed().count(), held()) == (19, False)
    drain(hours=30)
    assert [mail.reply for mail in failed()] == ["550 5.1.0 Recipient rejected"] * 20


def test_a_full_archive_mailbox_does_not_slow_the_customers(drain, clock, mail_server):
    mail_server.on_rcpt = only_for(ARCHIVE, "554 5.7.1 Quota exceeded")
    for n in range(20):
        MailFactory(recipients=[f"customer{n}@example.cz", ARCHIVE])
    drain(seconds=39)
    assert len(mail_server.recipients) == 20
    drain(minutes=2)
    assert [mail.reason for mail in failed()] == ["partly_refused"] * 20
    assert len(mail_server.recipients) == 20


@pytest.mark.parametrize("stage", ["on_rcpt", "on_data"])
def test_greylisted_mail_all_arrives_in_minutes(drain, mail_server, stage):
    seen = {"owner@example.com"}

    def greylist(value):
        to = getattr(value, "recipients", [value])[0]
        return to not in seen and not seen.add(to) and "451 4.7.1 Try again later"

    setattr(mail_server, stage, greylist)
    MailFactory.create_batch(60)
    drain(minutes=4)
    assert len(set(mail_server.subjects)) == len(mail_server.received) == 60


def test_one_refused_reconnect_is_a_short_wait_and_no_advice(drain, clock, mail_server):
    refusals = ["421 Too many concurrent SMTP connections"]
    mail_server.on_ehlo = lambda name: (
        len(mail_server.received) == 10 and refusals and refusals.pop()
    )
    MailFactory.create_batch(30)
    drain(seconds=36)
    assert (len(mail_server.received), refusals) == (30, [])
    account = Account.objects.get()
    assert (account.slowed_seconds, account.advised_at) == (None, None)


def test_a_hold_ends_though_the_only_mail_is_then_greylisted(drain, clock, mail_server):
    refusals, until = ["421 Busy"] * 3, clock.timestamp() + 3600
    mail_server.on_ehlo = lambda name: refusals and refusals.pop()
    mail_server.on_rcpt = lambda to: "owner" not in to and clock.timestamp() < until and "451 Later"
    MailFactory()
    drain(seconds=1)
    assert held()
    drain(minutes=20)
    lease.beat()
    account = Account.objects.get()
    assert "421" not in account.hold_reply
    # With no address known to be good, nothing can show that the account works.
    assert problem_codes() == ([] if account.accepted_at else ["long_hold"])
    drain(hours=2)
    assert len(mail_server.received) == 1
