"""The test mail. It is queued and counted like any other, but tried at once, and only once."""

import time
import uuid
from email.message import EmailMessage
from email.policy import SMTPUTF8
from email.utils import formatdate, make_msgid

from django.utils.translation import gettext as _

from mailqueue import gate as gates
from mailqueue import payload, queue, restore
from mailqueue.models import Gate, Kind, Mail, Priority, Settings
from mailqueue.sender.loop import Sender


def send_test(sender: str, recipient: str, actor: str = "") -> Mail:
    """The mail, with its state and reply. If still pending, a cap is full and it goes next.

    Raises `payload.Malformed` for a bad address.
    """
    sender = payload.clean_address("sender", sender)
    recipient = payload.clean_address("recipient", recipient)
    fields = {
        "id": str(uuid.uuid4()),
        "kind": Kind.TEST,
        "sender": sender,
        "recipients": [recipient],
    }
    new = payload.new_mail(fields, compose(sender, recipient))

    asked_at = time.monotonic()
    with Gate.locked() as gate:
        # This attempt would hide that the database was behind.
        restore.check(gate)
        mails = Mail.objects.filter(pk=queue.add([new])[new.uuid])
        mails.update(priority=Priority.NEXT)
        mail, settings, claim = mails.get(), Settings.load(), None
        if gates.opening(gate, settings, mail, spaced=False).at <= gate.now:
            claim = queue.claim(gate, settings, mail, [recipient])
    if claim:
        courier = Sender()
        with courier.running():
            courier.deliver(claim, asked_at)
        queue.cancel(mails.pending(), "test_failed", actor)
    mail.refresh_from_db()
    if acceptance := mail.events.filter(code="sent").first():
        mail.reply = acceptance.reply
    return mail


def compose(sender: str, recipient: str) -> bytes:
    message = EmailMessage(SMTPUTF8.clone(utf8=not (sender + recipient).isascii()))
    message["From"], message["To"] = sender, recipient
    message["Subject"] = _("Test mail from the mail queue")
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=sender.rpartition("@")[2])
    message.set_content(_("The mail queue can send through your mail server."))
    return message.as_bytes()
