"""Checks what a client sent, and turns each mail into one that is ready to store."""

import binascii
import re
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeVar

# Unpacking is intake's largest cost in this process, and zlib-ng does it in two thirds of the time.
from zlib_ng import zlib_ng as zlib

from mailqueue import addresses, limits, mime
from mailqueue.models import Kind

T = TypeVar("T")

ANNOUNCED_WORD = re.compile(r"[\w-]{1,32}", re.ASCII)
MAX_ID = 2**63 - 1
TOO_LARGE = f"the mail is over the limit of {limits.MAX_MAIL_BYTES // limits.MB} MB"


class Malformed(ValueError):
    """The input has the wrong shape; the message names the cause."""


@dataclass(slots=True)
class NewMail:
    uuid: str
    kind: str
    sender: str
    recipients: list[str]
    subject: str
    size: int
    packed: bytes
    order_id: int | None = None
    created_at: datetime | None = None
    announces: str = ""


def from_json(item: Any) -> NewMail:
    if not isinstance(item, dict):
        raise Malformed("a mail must be an object")
    message, packed = unpack(item.get("mime"), item.get("compression"))
    return new_mail(item, message, packed)


def new_mail(fields: dict[str, Any], message: bytes, packed: bytes | None = None) -> NewMail:
    """Check a message and the webhook's other fields."""
    if len(message) > limits.MAX_MAIL_BYTES:
        raise Malformed(TOO_LARGE)
    if not mime.HEADER_START.match(message):
        raise Malformed("the message does not begin with a mail header")
    order_id = fields.get("order_id")
    return NewMail(
        uuid=clean_uuid(fields.get("id")),
        kind=clean_kind(fields.get("kind")),
        sender=clean_address("sender", fields.get("sender")),
        recipients=clean_recipients(fields.get("recipients")),
        subject=mime.subject(message),
        size=len(message),
        packed=packed or zlib.compress(message),
        order_id=None if order_id is None else clean_id("order_id", order_id) or None,
        created_at=clean_time(fields.get("created_at")),
        announces=clean_announces(fields.get("announces")),
    )


def unpack(encoded: Any, compression: Any) -> tuple[bytes, bytes | None]:
    """The message, and its zlib form where the client has done that work."""
    if compression not in (None, "zlib"):
        raise Malformed('compression must be "zlib" or absent')
    if not isinstance(encoded, str):
        raise Malformed("mime must be a base64 string")
    try:
        data = binascii.a2b_base64(encoded.replace("\r", "").replace("\n", ""), strict_mode=True)
    except ValueError as error:
        raise Malformed(f"mime is not valid base64: {error}") from None
    if compression is None:
        return data, None
    inflater = zlib.decompressobj()
    try:
        message = inflater.decompress(data, limits.MAX_MAIL_BYTES + 1)
    except zlib.error:  # type: ignore[misc]
        raise Malformed("mime is not a valid zlib stream") from None
    if len(message) > limits.MAX_MAIL_BYTES:
        raise Malformed(TOO_LARGE)
    if not inflater.eof or inflater.unused_data:
        raise Malformed("mime is not one whole zlib stream")
    return message, data


def clean_list(data: dict[str, Any], name: str, clean: Callable[[Any], T]) -> list[T]:
    items = data.get(name, [])
    if not isinstance(items, list) or len(items) > limits.MAX_LIST_ITEMS:
        raise Malformed(f"{name} must be a list of at most {limits.MAX_LIST_ITEMS} items")
    try:
        return [clean(item) for item in items]
    except Malformed as error:
        raise Malformed(f"{name}: {error}") from None


def clean_text(value: Any, name: str = "each") -> str:
    if not isinstance(value, str):
        raise Malformed(f"{name} must be a string")
    # JSON can spell half of a surrogate pair, which no database takes.
    return value.encode(errors="replace").decode()


def clean_uuid(value: Any) -> str:
    try:
        return str(uuid.UUID(value))
    except (AttributeError, TypeError, ValueError):
        raise Malformed("id must be a UUID") from None


def clean_kind(value: Any) -> str:
    if value is None:
        return Kind.UNNAMED
    if isinstance(value, str) and value.isprintable():
        key = value.strip().lower()
        if len(key) <= limits.MAX_KIND_LENGTH:
            return key or Kind.UNNAMED
    raise Malformed(f"kind must be one line of at most {limits.MAX_KIND_LENGTH} characters")


def clean_address(name: str, value: Any) -> str:
    try:
        return addresses.clean(value)
    except ValueError as error:
        raise Malformed(f"{name}: {error}") from None


def clean_recipients(values: Any) -> list[str]:
    if not isinstance(values, list) or not 1 <= len(values) <= limits.MAX_RECIPIENTS:
        raise Malformed(f"recipients must be a list of 1 to {limits.MAX_RECIPIENTS} addresses")
    unique: dict[str, str] = {}
    for value in values:
        address = clean_address("recipients", value)
        unique.setdefault(address.lower(), address)
    return list(unique.values())


def clean_id(name: str, value: Any) -> int:
    if isinstance(value, str) and re.fullmatch(r"[0-9]{1,19}", value):
        value = int(value)
    if type(value) is not int or not 0 <= value <= MAX_ID:
        raise Malformed(f"{name} must be a whole number")
    return value


def clean_time(value: Any) -> datetime | None:
    if value is None:
        return None
    try:
        moment = datetime.fromisoformat(value)
        if moment.tzinfo and moment.year >= 1970:
            return moment.astimezone(UTC)
    except (OverflowError, TypeError, ValueError):
        pass
    raise Malformed("created_at must be a time with a zone, such as 2027-01-02T10:00:00Z")


def clean_announces(value: Any) -> str:
    if value is None:
        return ""
    words = [value.get("object"), value.get("state")] if isinstance(value, dict) else [None]
    if not all(isinstance(word, str) and ANNOUNCED_WORD.fullmatch(word) for word in words):
        raise Malformed("announces must have an object, an id and a state")
    return f"{words[0]}:{clean_id('announces.id', value.get('id'))}:{words[1]}"
