"""One mail: what became of it, and its content."""

from email.message import EmailMessage

import pytest

from mailqueue.models import Mail, Shop, State
from mailqueue.queue import actions, finishing
from tests.admin.pages import MAILS, confirm, page_of, words
from tests.support.factories import MailFactory
from tests.support.mail_server import HANG_UP
from tests.support.webhook import message


def rich_message():
    mail = EmailMessage()
    mail["Subject"] = "Invoice"
    mail.set_content("Děkujeme za nákup", charset="iso-8859-2")
    mail.add_alternative('<p>Děkujeme</p><img src="cid:logo@shop">', subtype="html")
    mail.get_body().add_related(b"PNG", "image", "png", cid="<logo@shop>", filename="logo.png")
    mail.add_attachment(b"%PDF", "application", "pdf", filename="účtenka č. 1.pdf")
    return mail.as_bytes()


def test_each_recipient_has_their_own_outcome_and_reply(viewer, drain, mail_server):
    mail_server.on_rcpt = lambda to: "550 5.1.1 No such user" if "gone" in to else None
    mail = MailFactory(recipients=["jana@example.cz", "gone@example.cz"])
    drain()
    text = words(viewer.get(page_of(mail)))
    assert "jana@example.cz Sent gone@example.cz Failed 550 5.1.1 No such user" in text
    assert "accepted the mail for jana@example.cz. 250 2.0.0 Ok: queued as 0001" in text


def test_a_mail_in_doubt_is_marked(viewer, drain, mail_server):
    mail_server.on_data = lambda mail: None if mail_server.received else HANG_UP
    mail = MailFactory()
    drain(hours=1)
    assert len(mail_server.received) == 2
    for url in [MAILS, page_of(mail)]:
        assert "Sent Possibly delivered twice" in words(viewer.get(url))


@pytest.mark.parametrize(
    ("reason", "said"),
    [("superseded", "changed back"), ("coalesced", "a newer mail says the same")],
)
def test_a_cancelled_mail_says_why_and_can_be_retried(operator, drain, mail_server, reason, said):
    mail = MailFactory()
    finishing.cancel(Mail.objects.all(), reason)
    assert said in words(operator.get(page_of(mail)))
    operator.post(f"{MAILS}{mail.pk}/act/", {"action": "retry"})
    drain()
    assert mail_server.subjects == [mail.subject]


def test_cancelling_one_mail_asks_and_returns_to_it(operator):
    mail = MailFactory()
    form = {"action": "cancel", "back": page_of(mail)}
    question = operator.post(f"{MAILS}{mail.pk}/act/", form)
    assert Mail.objects.get().state == State.PENDING
    assert "Cancelled by staff." in words(confirm(operator, question))


def test_the_order_links_to_wp_admin(viewer):
    Shop.objects.update(admin_url="https://example.cz/wp-admin/", hpos=True)
    page = viewer.get(page_of(MailFactory(order_id=1234)))
    assert "https://example.cz/wp-admin/admin.php?page=wc-orders&amp;id=1234" in page.text


def test_the_content_comes_as_it_was_queued(admin_client):
    raw = rich_message()
    mail = MailFactory(message=raw)
    url = f"{MAILS}{mail.pk}/"
    text = words(admin_client.get(page_of(mail)))
    assert "Děkujeme za nákup" in text
    assert "účtenka č. 1.pdf" in text
    assert admin_client.get(f"{url}eml/").getvalue() == raw
    assert '<p>Děkujeme</p><img src="data:image/png;base64,UE5H">' in (
        admin_client.get(f"{url}preview/").text
    )
    attachment = admin_client.get(f"{url}attachment/1/")
    assert attachment.getvalue() == b"%PDF"
    assert attachment["Content-Disposition"].startswith("attachment;")
    assert admin_client.get(f"{url}attachment/2/").status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        b"Content-Type: text/html; charset=nonsense",
        b"Content-Type: text/plain; charset=idna",
        b"Content-Type: multipart/mixed",
        b"Content-Type: text/html\r\nContent-Transfer-Encoding: base64",
        b'Content-Type: image/png; name="\xff\xc5\x99"\r\nContent-ID: \xff',
        b"Content-Type: a/b\r\nContent-Disposition: attachment; filename*=idna''%0D%0A%FF",
        b"Content-Type: a/b\r\nContent-Disposition: attachment; filename*=a; filename*0=b",
    ],
)
def test_a_broken_message_still_has_a_page(admin_client, headers):
    mail = MailFactory(message=b"Subject: x\r\n" + headers + b"\r\n\r\n\xff\xfe cid:x")
    for part in ["change/", "preview/", "attachment/0/"]:
        assert admin_client.get(f"{MAILS}{mail.pk}/{part}").status_code in {200, 404}
    assert "Timeline" in words(admin_client.get(page_of(mail)))


def test_reading_content_is_a_permission_of_its_own(operator):
    mail = MailFactory(message=rich_message())
    assert "Děkujeme" not in operator.get(page_of(mail)).text
    for part in ["preview/", "eml/", "attachment/0/"]:
        assert operator.get(f"{MAILS}{mail.pk}/{part}").status_code == 403


def test_account_mail_is_never_shown_or_repeated(admin_client):
    mail = MailFactory(kind="customer_reset_password", message=message(body="key=s3cret"))
    assert "s3cret" not in admin_client.get(page_of(mail)).text
    for part in ["preview/", "eml/", "attachment/0/"]:
        assert admin_client.get(f"{MAILS}{mail.pk}/{part}").status_code == 404
    actions.cancel(Mail.objects.all(), "")
    assert admin_client.get(page_of(mail)).context["actions"] == {}
    admin_client.post(f"{MAILS}{mail.pk}/act/", {"action": "retry"})
    assert Mail.objects.get().state == State.CANCELLED


def test_a_mail_that_is_sent_while_its_page_loads_has_one_state(viewer, drain, monkeypatch):
    mail = MailFactory(to="jana@example.cz")
    with monkeypatch.context() as patch:
        patch.setattr("mailqueue.admin.mails.outlooks", lambda mails: drain() and {})
        assert "jana@example.cz Waiting" in (text := words(viewer.get(page_of(mail))))
    assert "accepted" not in text
    assert "jana@example.cz Sent" in words(viewer.get(page_of(mail)))
