"""What the bounces of a real Exim do to their mail."""

import io
import sys

import pytest

from mailqueue.admin.charts import charts
from mailqueue.models import Account, Mail, Priority, State
from mailqueue.monitoring.status import Status
from mailqueue.queue import actions, dead_addresses
from tests.admin.pages import MAILS, page_of, words
from tests.bounces.conftest import standing
from tests.bounces.host import DISCARDED
from tests.support.commands import fails, run
from tests.support.factories import MailFactory
from tests.support.problems import problem_codes
from tests.support.waiting import wait_for

pytestmark = pytest.mark.needs("exim4", "dovecot")
on_sqlite = pytest.mark.only_on("sqlite")


@pytest.fixture
def bounced(host, drain):
    """A mail that Exim took, and its bounce, which has not been read yet."""
    host.answer(jnaa=":fail: No Such User Here")
    mail = MailFactory(to="jnaa@example.com", order_id=7)
    drain()
    return mail, host.bounces()[0]


@pytest.fixture
def read(tmp_path):
    def from_file(message):
        (tmp_path / "bounce.eml").write_bytes(message)
        return run("bounces", tmp_path / "bounce.eml").partition(": ")[2].strip()

    return from_file


def test_a_bounce_fails_its_mail_in_plain_words(bounced, viewer):
    mail, _ = bounced
    assert standing(mail) == (State.SENT, "")
    assert run("bounces") == "main: 1 failed\n"
    assert standing(mail) == (State.FAILED, "bounced")
    page = words(viewer.get(page_of(mail)))
    assert "the address jnaa@example.com does not exist" in page
    assert "No Such User Here" in page
    assert "failed_mail" in problem_codes()
    assert (Status().counts[State.SENT], Status().counts[State.FAILED]) == (0, 1)
    assert {(chart.sent, chart.failed) for chart in charts(Status().now)} == {(0, 1)}
    assert run("bounces") == "main: no new bounces\n"


@on_sqlite
def test_each_recipient_gets_their_own_reason_and_retry_spares_the_others(host, drain):
    host.answer(jnaa=":fail: No Such User Here", petr=":fail: Mailbox is full")
    mail = MailFactory(recipients=["Jnaa@example.com", "petr@example.com", "eva@example.com"])
    drain()
    host.bounces()
    run("bounces")
    causes = {
        line.values["recipient"]: line.code for line in mail.timeline.filter(code__startswith="b")
    }
    assert causes == {"Jnaa@example.com": "bounced_no_address", "petr@example.com": "bounced_full"}
    assert [to.state for to in mail.recipients.all()] == ["failed", "failed", "sent"]
    actions.retry(Mail.objects.all())
    assert Mail.objects.get().unsent == 2


@on_sqlite
def test_a_repeat_does_not_fail_a_mail_that_has_gone_since(bounced, host, drain, read, monkeypatch):
    mail, bounce = bounced
    piped = b"From MAILER-DAEMON Sat Jan  2 10:00:00 2027\n" + bounce
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
    assert run("bounces", "-") == "-: failed\n"
    host.answer()
    actions.retry(Mail.objects.all())
    drain(minutes=1)
    assert host.delivered()
    assert run("bounces") == "main: 1 known already\n"
    assert read(b"\xef\xbb\xbf" + bounce.replace(b"\n", b"\r\n")) == "known already"
    assert standing(mail) == (State.SENT, "")


def test_discarded_mail_holds_the_account_and_goes_again_twice(host, drain, clock):
    host.answer(jana=f":fail: {DISCARDED}")
    mail = MailFactory(to="jana@example.com")
    for count, result in enumerate(["queued again", "queued again", "failed"], 1):
        drain(hours=2)
        host.bounces(count)
        assert run("bounces") == f"main: 1 {result}\n"
        account = Account.objects.get()
        assert (account.hold_reason, account.hold_until > clock.now()) == ("throttle", True)
    assert standing(mail) == (State.FAILED, "bounced")
    assert not dead_addresses.rows_of("jana@example.com")


@on_sqlite
def test_discarded_mail_arrives_in_the_end_unless_its_body_is_gone(host, drain):
    host.answer(jana=f":fail: {DISCARDED}")
    mail = MailFactory(to="jana@example.com")
    login = MailFactory(to="jana@example.com", kind="customer_reset_password")
    drain(minutes=1)
    host.bounces(2)
    run("bounces")
    host.answer()
    drain(hours=2)
    (delivered,) = host.delivered()
    assert mail.message_id in delivered.read_text()
    assert [standing(mail), standing(login)] == [(State.SENT, ""), (State.FAILED, "bounced")]
    assert Status().counts[State.SENT] == 1


@on_sqlite
def test_an_old_discard_sends_the_mail_again_but_holds_nothing(host, drain, clock):
    host.answer(jana=f":fail: {DISCARDED}")
    MailFactory(to="jana@example.com")
    drain()
    host.bounces()
    clock.advance(days=2)
    assert run("bounces") == "main: 1 queued again\n"
    assert not Account.objects.get().hold_reason


@on_sqlite
def test_a_saved_mailbox_gives_each_bounce_whatever_its_address_says(host, drain, tmp_path):
    names = ["full", "nospam"]
    host.answer(**dict.fromkeys(names, ":fail: No Such User Here"))
    for name in names:
        MailFactory(to=f"{name}@example.com")
    drain(minutes=1)
    saved = (b"From - Sat Jan 02 10:00:00 2027\n%b\n" % bounce for bounce in host.bounces(2))
    (tmp_path / "Inbox").write_bytes(b"".join(saved))
    assert run("bounces", tmp_path / "Inbox").count("Inbox: failed") == 2
    assert all(dead_addresses.rows_of(f"{name}@example.com") for name in names)


@on_sqlite
def test_the_address_that_bounced_is_no_correction(bounced, admin_client):
    mail, _ = bounced
    run("bounces")
    page = admin_client.post(f"{MAILS}{mail.pk}/elsewhere/", {"address": "JNAA@example.com"})
    assert "This is the address that failed" in words(page)
    assert standing(mail) == (State.FAILED, "bounced")


@on_sqlite
def test_a_delay_changes_no_state(host, drain):
    host.answer(jana=":defer: Try later")
    mail = MailFactory(to="jana@example.com")
    drain()
    wait_for(lambda: host.exim("-qff").wait() or len(host.inbox), what="Exim's warning")
    assert run("bounces") == "main: 1 noted\n"
    assert standing(mail) == (State.SENT, "")
    assert mail.timeline.last().code == "delayed"


@on_sqlite
def test_only_our_message_id_with_its_recipient_matches(bounced, read):
    mail, bounce = bounced
    ours = mail.message_id.encode()
    others = [
        bounce.replace(ours, b"other@example.cz"),
        bounce.replace(b"jnaa@", b"ajnaa@"),
        # The owner's own answer in the same thread.
        bounce.replace(b"Message-ID: <%b>" % ours, b"Message-ID: <a@b>\nIn-Reply-To: <%b>" % ours),
    ]
    assert {read(other) for other in others} == {"not about mail in this queue"}
    assert standing(mail) == (State.SENT, "")


@on_sqlite
@pytest.mark.parametrize(
    "headers",
    [
        "Return-Path: <>\nFrom: jnaa@example.com\nSubject: Automatic reply: Parcel not delivered",
        "Return-Path: <eva@example.com>\nFrom: eva@example.com\nSubject: Undelivered parcel",
        "From: Postmaster <jnaa@example.com>\nAuto-Submitted: auto-replied\nSubject: Away",
    ],
)
def test_replies_are_no_bounces(bounced, read, headers):
    mail, _ = bounced
    read(f"{headers}\nIn-Reply-To: <{mail.message_id}>\n\njnaa@example.com is away.\n".encode())
    assert standing(mail) == (State.SENT, "")


@on_sqlite
@pytest.mark.parametrize(
    ("said", "state"),
    [("This is a permanent error.", State.FAILED), ("This is a warning only.", State.SENT)],
)
def test_a_notice_in_plain_text_is_read_too(bounced, read, said, state):
    mail, _ = bounced
    notice = f"From: MAILER-DAEMON@example.com\n\n{said}\n\n<jnaa@example.com>:\nNo route.\n\n"
    read(f"{notice}Date: today\nTo: Jana\n".encode() + mail.message())
    assert standing(mail)[0] == state
    assert mail.timeline.last().reply == "<jnaa@example.com>: No route."


@on_sqlite
@pytest.mark.parametrize(
    "wrapper",
    [
        b"\nYour mail came back:\n\n",
        b"Content-Type: multipart/mixed; boundary=x\n\n--x\nContent-Type: message/rfc822\n\n",
    ],
)
def test_a_bounce_inside_a_gateways_notice_is_read(bounced, read, wrapper):
    mail, bounce = bounced
    read(b"From: eva@example.com\nSubject: Fwd: look\n" + wrapper + bounce)
    assert standing(mail) == (State.SENT, "")
    read(b"From: MAILER-DAEMON@example.com\n" + wrapper + bounce)
    assert standing(mail) == (State.FAILED, "bounced")
    assert "No Such User Here" in mail.timeline.last().reply


@on_sqlite
def test_a_status_for_a_rewritten_address_counts_for_the_one_in_the_text(bounced, read):
    mail, bounce = bounced
    bounce = bounce.replace(b"X-Failed-Recipients", b"X-Other")
    rewritten = bounce.replace(b"rfc822;jnaa@example.com", b"rfc822;box7@inner.example.com")
    # This text names both, so the status is not ours.
    read(
        rewritten.replace(b"  jnaa@example.com", b"  box7@inner.example.com, not jnaa@example.com")
    )
    assert standing(mail) == (State.SENT, "")
    read(rewritten)
    assert standing(mail) == (State.FAILED, "bounced")


@on_sqlite
def test_a_bounce_that_outruns_the_sender_is_left_for_later(bounced, tmp_path):
    mail, bounce = bounced
    later = MailFactory(to="jnaa@example.com")
    Mail.objects.filter(pk=later.pk).update(state=State.SENDING)
    (tmp_path / "early").write_bytes(
        bounce.replace(mail.message_id.encode(), later.message_id.encode())
    )
    assert fails("bounces", tmp_path / "early")[0] == 75


@on_sqlite
def test_a_bad_file_is_named_and_does_not_stop_the_rest(bounced, tmp_path):
    mail, bounce = bounced
    (tmp_path / "good").write_bytes(bounce)
    (tmp_path / "photo").write_bytes(b"\x89PNG")
    code, message = fails("bounces", *(tmp_path / name for name in ["lost", "photo", "good"]))
    assert (code, "lost: No such file" in message, "photo: this is not" in message) == (
        2,
        True,
        True,
    )
    assert standing(mail) == (State.FAILED, "bounced")


def test_only_bulk_mail_spares_a_dead_address_and_for_30_days(bounced, host, drain, clock, viewer):
    def send_in_bulk():
        Mail.objects.pending().exclude(subject="Not bulk").update(priority=Priority.LOW)
        drain(minutes=1)

    run("bounces")
    host.empty()
    skipped = MailFactory(to="JNAA@example.com")
    MailFactory(to="jnaa@example.com", order_id=8)
    MailFactory(to="jnaa@example.com", subject="Not bulk")
    MailFactory(recipients=["jnaa@example.com", "eva@example.com"])
    send_in_bulk()
    assert standing(skipped) == (State.CANCELLED, "dead_address")
    assert "Skipped, because" in words(viewer.get(page_of(skipped)))
    clock.advance(days=30)
    MailFactory(to="jnaa@example.com")
    send_in_bulk()
    wait_for(lambda: len(host.delivered()) == 5, what="a delivery to each other recipient")


def test_an_address_with_other_accents_is_not_dead(db, clock):
    dead_addresses.remember("jiri@example.com", clock.now())
    MailFactory(to="jiří@example.com")
    Mail.objects.update(priority=Priority.LOW)
    assert not dead_addresses.to_skip(Mail.objects.all(), clock.now())
