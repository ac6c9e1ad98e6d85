"""Checks one mail of the webhook, which docs/webhook.md describes, and makes it ready to store."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

import msgspec
from msgspec import Meta, Struct

# Unpacking is intake's largest cost in this process, and zlib-ng does it in two thirds of the time.
from zlib_ng import zlib_ng as zlib

from mailqueue import addresses, clock, limits, mime, schema
from mailqueue.intake import kinds
from mailqueue.models import Priority
from mailqueue.queue.store import NewMail
from mailqueue.schema import Id, Malformed, Time

TOO_LARGE = f"the mail is over the limit of {limits.MAX_MAIL_BYTES // limits.MB} MB"
Word = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,32}\Z", description="a short word")]


class Announcement(Struct):
    object: Word
    id: Id
    state: Word
    distinct: bool = False

    def __str__(self) -> str:
        return f"{self.object}:{self.id}:{self.state}" + ":distinct" * self.distinct


class Customer(Struct):
    name: str = ""
    email: str = ""


class MailFields(Struct, kw_only=True):
    id: UUID
    sender: str
    recipients: list[str]
    kind: str | None = None
    order_id: Id | None = None
    created_at: Time | None = None
    announces: Announcement | None = None
    customer: Customer | None = None
    burst: bool = False
    in_doubt: bool = False


class PostedMail(MailFields, kw_only=True):
    mime: Annotated[str, Meta(description="a base64 string")]
    compression: Literal["zlib"] | None = None


def from_json(item: Any) -> NewMail:
    posted = schema.read(item, PostedMail)
    try:
        data = msgspec.convert(posted.mime.replace("\r", "").replace("\n", ""), bytes)
    except ValueError:
        raise Malformed("mime is not valid base64") from None
    return new_mail(posted, unpack(data), data) if posted.compression else new_mail(posted, data)


def from_fields(message: bytes, **fields: Any) -> NewMail:
    """A mail that did not come through the webhook, checked as if it had."""
    return new_mail(schema.read(fields, MailFields), message)


def new_mail(fields: MailFields, message: bytes, packed: bytes | None = None) -> NewMail:
    if len(message) > limits.MAX_MAIL_BYTES:
        raise Malformed(TOO_LARGE)
    if not mime.HEADER_START.match(message):
        raise Malformed("the message does not begin with a mail header")
    if not 1 <= len(fields.recipients) <= limits.MAX_RECIPIENTS:
        raise Malformed(f"recipients must be a list of 1 to {limits.MAX_RECIPIENTS} addresses")
    recipients: dict[str, str] = {}
    for address in (clean_address("recipients", text) for text in fields.recipients):
        recipients.setdefault(address.lower(), address)
    kind = kinds.clean_key(fields.kind)
    return NewMail(
        uuid=str(fields.id),
        kind=kind,
        sender=clean_address("sender", fields.sender),
        recipients=list(recipients.values()),
        from_domain=addresses.in_ascii(mime.from_domain(message)),
        subject=mime.subject(message),
        message_id=mime.message_id(message),
        size=len(message),
        packed=packed or zlib.compress(message),
        order_id=fields.order_id or None,
        created_at=created_at(fields.created_at),
        announces=str(fields.announces or ""),
        # The highest that it may get. Nobody waits for one mail of a burst.
        priority=(Priority.NORMAL if fields.burst else Priority.HIGH).value,
        doubts=int(fields.in_doubt),
        has_login_link=kinds.has_login_link(kind),
        customer_name=fields.customer.name if fields.customer else "",
        customer_email=fields.customer.email if fields.customer else "",
    )


def unpack(packed: bytes) -> bytes:
    inflater = zlib.decompressobj()
    try:
        message = inflater.decompress(packed, limits.MAX_MAIL_BYTES + 1)
    except zlib.error:  # type: ignore[misc]
        raise Malformed("mime is not a valid zlib stream") from None
    if len(message) > limits.MAX_MAIL_BYTES:
        raise Malformed(TOO_LARGE)
    if not inflater.eof or inflater.unused_data:
        raise Malformed("mime is not one whole zlib stream")
    return message


def clean_address(name: str, text: str) -> str:
    try:
        return addresses.clean(text)
    except ValueError as error:
        raise Malformed(f"{name}: {error}") from None


def created_at(text: str | None) -> datetime | None:
    """Or a database whose clock is days ahead would take new mail for too old to send."""
    return clock.from_system(schema.time("created_at", text)) if text else None
