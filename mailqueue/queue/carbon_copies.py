"""Takes a person off the Cc and Bcc of waiting mail that others are still to get."""

import zlib

from mailqueue import mime
from mailqueue.models import BodyChunk, LogEntry, Mail, QueueState, State
from mailqueue.queue import claims, word_index
from mailqueue.queue.person import Person


def take_off(person: Person) -> set[int]:
    """Returns the keys of those that nobody else waits for any more, which are left as they are."""
    unwanted = set()
    for key in sorted(person.carbon_copies):
        with QueueState.locked() as queue:
            mails = Mail.objects.filter(pk=key)
            if not person.others_await(mails):
                unwanted.add(key)
                continue
            # Its sender would go on to record what the server says of them.
            for mail in mails.claimed():
                claims.take_back(queue, mail)
            mail = mails.get()
            replace_body(mail, mime.without_copy_to(mail.message(), person.mention))
            remove(person, mail)
            word_index.forget([key], queue.now)
    return unwanted


def replace_body(mail: Mail, message: bytes) -> None:
    packed, size = zlib.compress(message), BodyChunk.MAX_BYTES
    mail.chunks.all().delete()
    for start in range(0, len(packed), size):
        mail.chunks.create(data=packed[start : start + size])
    mail.size = len(message)
    mail.save(update_fields=["size"])


def remove(person: Person, mail: Mail) -> None:
    recipients = list(mail.recipients.all())
    others = [to for to in recipients if not person.is_(to.address)]
    mail.recipients.exclude(pk__in=[to.pk for to in others]).delete()
    mail.recipient_count = len(others)
    mail.unsent = sum(to.state == State.PENDING for to in others)
    mail.reply = person.mention.sub("…", mail.reply)
    mail.save(update_fields=["recipient_count", "unsent", "reply"])
    # A refusal of the whole mail is kept for each of its recipients.
    for to in others:
        if person.mention.search(to.reply):
            mail.recipients.filter(pk=to.pk).update(reply=person.mention.sub("…", to.reply))
    for lines in (mail.timeline.all(), LogEntry.objects.filter(mail=mail)):
        lines.filter(pk__in=[line.pk for line in lines if person.is_named_in(line)]).delete()
