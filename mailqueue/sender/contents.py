"""What a batch of mails needs to be sent, read in two statements."""

from mailqueue import database
from mailqueue.models import BodyChunk, Mail, Recipient, State


def unsent_recipients(mails: list[Mail]) -> dict[int, list[str]]:
    """Those who have been refused wait for the others, in case they spoil the whole envelope."""
    tried: dict[int, dict[bool, list[str]]] = {mail.pk: {False: [], True: []} for mail in mails}
    for to in database.load(Recipient, mail=tried):
        if to.state == State.PENDING:
            tried[to.mail_id][bool(to.reply)].append(to.address)
    return {pk: groups[False] or groups[True] for pk, groups in tried.items()}


def packed_bodies(mails: list[Mail]) -> dict[int, bytes]:
    pieces: dict[int, list[bytes]] = {mail.pk: [] for mail in mails}
    for chunk in database.load(BodyChunk, mail=pieces):
        pieces[chunk.mail_id].append(bytes(chunk.data))
    return {pk: b"".join(found) for pk, found in pieces.items()}
