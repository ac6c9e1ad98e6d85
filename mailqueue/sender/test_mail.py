"""The test mail. It is queued and counted like any other, but tried at once, and only once."""

import uuid
from datetime import timedelta
from email.message import EmailMessage
from email.policy import SMTPUTF8
from email.utils import formatdate, make_msgid
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from mailqueue import addresses, outages
from mailqueue.accounts import logins
from mailqueue.accounts.gate import Gate
from mailqueue.intake import enqueue, mails
from mailqueue.models import Account, Kind, Mail, Priority, QueueState, Stage, State
from mailqueue.queue import claims, restore
from mailqueue.queue.claims import Claim
from mailqueue.sender import results
from mailqueue.smtp import causes, own_name, session
from mailqueue.smtp.connection import Connection
from mailqueue.smtp.envelope import Parcel, Result
from mailqueue.smtp.replies import Reply

# Nothing renews this claim, and a slow host can take long over each answer.
CLAIM_LIFE = timedelta(minutes=5)


def send(sender: str, recipient: str, actor: str = "", account: str = Account.MAIN) -> Any:
    """The mail, with its state and reply, and an `explanation` if it was refused.

    If it is still pending, a cap is full and it goes next. Raises `Malformed` for a bad address.
    """
    sender = mails.clean_address("sender", sender)
    recipient = mails.clean_address("recipient", recipient)
    message = compose(sender, recipient)
    new = mails.from_fields(
        message, id=uuid.uuid4(), kind=Kind.TEST, sender=sender, recipients=[recipient]
    )
    with QueueState.locked() as queue:
        # This attempt would hide that the database was behind.
        restore.check(queue)
        tested = queue.accounts[account]
        row = Mail.objects.filter(pk=enqueue.add([new])[new.uuid])
        row.update(priority=Priority.NEXT, account=tested)
        mail: Any = row.get()
        if Gate(tested, queue.now).opening().at > queue.now:
            return mail
        claim = Claim(mail, [recipient], tested, queue.now, addressee=recipient)
        tested.claimed += claim.size
        claims.store(queue, [claim], CLAIM_LIFE)

    result = attempt(tested, Parcel(sender, [recipient], len(message), lambda: message))
    outages.persistently(partial(results.record, [(claim, result)]))
    mail.refresh_from_db()
    reply = result.replies[recipient]
    mail.reply = str(reply)
    if mail.state != State.SENT:
        mail.explanation = causes.explain(causes.cause_of(reply))
    return mail


def attempt(account: Account, parcel: Parcel) -> Result:
    try:
        server = logins.server_of(account, new_token=True)
    except logins.NoLogin as error:
        refusal = Reply(Stage.AUTH, 0, "", own_fault=error.args[0])
        return Result(dict.fromkeys(parcel.recipients, refusal))
    connection = Connection(server, own_name.find(), session.WATCHED_TIMEOUT_SECONDS)
    try:
        return connection.send(parcel, lambda: True)
    finally:
        connection.close()


def compose(sender: str, recipient: str) -> bytes:
    message = EmailMessage(SMTPUTF8.clone(utf8=not (sender + recipient).isascii()))
    message["From"], message["To"] = sender, recipient
    message["Subject"] = _("Test mail from the mail queue")
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=addresses.domain(sender))
    message.set_content(_("The mail queue can send through your mail server."))
    return message.as_bytes()
