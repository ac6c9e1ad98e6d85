"""Puts new mail in the queue, once for each id."""

from collections.abc import Sequence

from django.db import IntegrityError, OperationalError, connection, transaction

from mailqueue import clock, database, faults, kinds
from mailqueue.models import BodyChunk, Mail, Recipient, Tombstone
from mailqueue.payload import NewMail

TRIES = 5
DEADLOCK = 1213


def add(mails: Sequence[NewMail]) -> dict[str, int]:
    """Store the mails not seen before, all or none. Returns their keys by id, once committed."""
    priorities = kinds.priorities({mail.kind for mail in mails})
    first_of_each = {mail.uuid: mail for mail in reversed(mails)}
    unique = [mail for mail in mails if first_of_each[mail.uuid] is mail]
    tries = 0
    while True:
        try:
            with transaction.atomic():
                # A repeat is rare, so the first try leaves it to the unique key to notice one.
                keys = insert(unseen(unique) if tries else unique, priorities)
                faults.reach(faults.Point.INTAKE_UNCOMMITTED)
                return keys
        except (IntegrityError, OperationalError) as error:
            # Two requests with the same ids can also deadlock.
            is_repeat = isinstance(error, IntegrityError) or error.args[0] == DEADLOCK
            if not is_repeat or (tries := tries + 1) == TRIES:
                raise


def unseen(mails: list[NewMail]) -> list[NewMail]:
    ids = [mail.uuid for mail in mails]
    seen: set[str] = set()
    for model in (Mail, Tombstone):
        seen.update(model._default_manager.filter(uuid__in=ids).values_list("uuid", flat=True))
    return [mail for mail in mails if mail.uuid not in seen]


def insert(mails: list[NewMail], priorities: dict[str, int]) -> dict[str, int]:
    if not mails:
        return {}
    now = clock.now()
    stamp = connection.ops.adapt_datetimefield_value
    rows = []
    for mail in mails:
        created_at = stamp(min(mail.created_at or now, now))
        rows.append(
            {
                "uuid": mail.uuid,
                "kind": mail.kind,
                "sender": mail.sender,
                "subject": mail.subject,
                "size": mail.size,
                "order_id": mail.order_id,
                "announces": mail.announces,
                "is_account": kinds.is_account(mail.kind),
                "priority": int(priorities[mail.kind]),
                "recipient_count": len(mail.recipients),
                "unsent": len(mail.recipients),
                "created_at": created_at,
                "waiting_since": created_at,
            }
        )
    values = (tuple(row.values()) for row in rows)
    database.insert(Mail, list(rows[0]), values, queued_at=now, not_before=now)

    # MySQL returns no keys, and one time is quicker to ask by than hundreds of ids.
    stored = Mail.objects.filter(queued_at=now)
    # After the insert, or a mail deleted in between would be in neither table.
    if Tombstone.objects.filter(uuid__in=stored.values("uuid")).exists():
        raise IntegrityError("A deleted mail had this id")
    found = dict(stored.values_list("uuid", "pk"))
    keys = {mail.uuid: found[mail.uuid] for mail in mails}
    database.insert(
        Recipient,
        ["mail_id", "address"],
        ((keys[mail.uuid], address) for mail in mails for address in mail.recipients),
    )
    database.insert(
        BodyChunk,
        ["mail_id", "data"],
        (
            (keys[mail.uuid], mail.packed[start : start + BodyChunk.MAX_BYTES])
            for mail in mails
            for start in range(0, len(mail.packed), BodyChunk.MAX_BYTES)
        ),
    )
    return keys
