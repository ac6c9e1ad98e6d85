"""Sending a mail again: a copy is queued, and the original keeps its history."""

import uuid
import zlib
from collections.abc import Iterator

from django.db import transaction
from django.db.models import prefetch_related_objects

from mailqueue import clock, database, limits, mime
from mailqueue.models import Event, Mail, MailQuerySet
from mailqueue.payload import NewMail
from mailqueue.queue.store import add


def send_again(mails: MailQuerySet, actor: str = "") -> int:
    count = 0
    for batch in database.batches(mails.repeatable()):
        for originals in by_weight(Mail.objects.filter(pk__in=batch).order_by("pk")):
            count += copy(originals, actor)
    return count


def by_weight(mails: MailQuerySet) -> Iterator[list[Mail]]:
    """Groups whose bodies fit in memory together."""
    group: list[Mail] = []
    weight = 0
    for mail in mails.prefetch_related("recipients"):
        if group and weight + mail.size > limits.MAX_MAIL_BYTES:
            yield group
            group, weight = [], 0
        group.append(mail)
        weight += mail.size
    if group:
        yield group


def copy(originals: list[Mail], actor: str) -> int:
    prefetch_related_objects(originals, "chunks")
    copies = {}
    for mail in originals:
        if not (message := mail.message()):
            continue
        key = str(uuid.uuid4())
        # Mailboxes such as Gmail's silently drop a Message-ID that they have seen.
        message = mime.with_new_message_id(message, key)
        copies[mail.pk] = NewMail(
            uuid=key,
            kind=mail.kind,
            sender=mail.sender,
            recipients=[recipient.address for recipient in mail.recipients.all()],
            subject=mail.subject,
            size=len(message),
            packed=zlib.compress(message),
            order_id=mail.order_id,
        )
    with transaction.atomic():
        keys = add(list(copies.values()))
        now = clock.now()
        Event.objects.bulk_create(
            Event(
                mail_id=keys[new.uuid], at=now, code="copied", values={"original": pk}, actor=actor
            )
            for pk, new in copies.items()
        )
    return len(keys)
