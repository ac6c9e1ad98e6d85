"""Finds what a message quotes: the Message-ID of a returned mail, or a whole bounce."""

import re
from collections.abc import Iterator
from email.message import Message

from mailqueue import mime

MESSAGE_ID = re.compile(r"^[\s>]{0,9}Message-ID:\s*<?([^\s<>]+)", re.IGNORECASE | re.MULTILINE)
MESSAGE_ID_HEADER = mime.header("Message-ID")
HEADER = mime.header(r"[\w-]+")


def unwrapped(data: bytes) -> bytes:
    """A gateway may pass another server's report on inside a notice of its own."""
    found = MESSAGE_ID_HEADER.search(data, len(mime.head(data)))
    if not found or is_report(data):
        return data
    paragraph = data.rfind(b"\r\n\r\n", 0, found.start())
    first_header = HEADER.search(data, max(paragraph, 0)) or found
    inner = data[first_header.start() :]
    return inner if is_report(inner) else data


def is_report(data: bytes) -> bool:
    return "delivery-status" in " ".join(mime.headers(data, "Content-Type")).lower()


def message_id(bounce: Message, data: bytes) -> str:
    """The first one quoted. Any others may be of our mail that it answered or forwarded."""
    for text in quotations(bounce, data):
        # One that ends in "=" is cut short by quoted-printable's line break.
        if (found := MESSAGE_ID.search(text)) and not found[1].endswith("="):
            return found[1]
    answered = mime.headers(data, "In-Reply-To") or mime.headers(data, "References")
    return " ".join(answered).rpartition("<")[2].strip("> ")


def quotations(bounce: Message, data: bytes) -> Iterator[str]:
    """The texts in which the returned mail's headers may stand."""
    for part in bounce.walk():
        is_attached_mail = part is not bounce and part["Message-ID"]
        yield f"Message-ID: {part['Message-ID']}" if is_attached_mail else mime.text_of(part)
    # For when the parts' boundaries or encodings are damaged.
    yield data.removeprefix(mime.head(data)).replace(b"=\r\n", b"").decode(errors="replace")
