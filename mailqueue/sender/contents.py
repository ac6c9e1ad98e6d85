"""What a batch of mails needs to be sent, read in two statements."""

from mailqueue import database
from mailqueue.models import BodyChunk, Mail, Recipient, State


def recipients(mails: list[Mail]) -> dict[int, list[Recipient]]:
    found: dict[int, list[Recipient]] = {mail.pk: [] for mail in mails}
    for to in database.load(Recipient, mail=found):
        found[to.mail_id].append(to)
    return found


def next_envelope(mail: Mail, recipients: list[Recipient]) -> list[str]:
    """Those who have been refused wait for the others, in case they spoil the whole envelope."""
    unsent = [to for to in recipients if to.state == State.PENDING]
    chosen = [to for to in unsent if not to.reply] or unsent
    return [to.address for to in chosen][: 1 if mail.goes_one_by_one else None]


def packed_bodies(mails: list[Mail]) -> dict[int, bytes]:
    pieces: dict[int, list[bytes]] = {mail.pk: [] for mail in mails}
    for chunk in database.load(BodyChunk, mail=pieces):
        pieces[chunk.mail_id].append(bytes(chunk.data))
    return {pk: b"".join(found) for pk, found in pieces.items()}
