"""The little that the queue does to a message's bytes. It never rebuilds one."""

import contextlib
import re
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header
from email.message import Message

from mailqueue.limits import MAX_MESSAGE_ID_LENGTH, MAX_SUBJECT_LENGTH

HEADER_START = re.compile(rb"[!-9;-~]+:")
HEADER_END = re.compile(rb"\n\r?\n")
MESSAGE_ID = re.compile(
    rb"^(?P<name>message-id:(?:[ \t]|\r?\n[ \t])*<?)(?P<left>[^\s@<>]*)(?P<right>[^\s<>]*)",
    re.IGNORECASE | re.MULTILINE,
)


def header(*names: str) -> re.Pattern[bytes]:
    """Matches a whole header of any of these names. Its group is the value."""
    pattern = rf"^(?:{'|'.join(names)}):(.*(?:\n[ \t].*)*)\n?"
    return re.compile(pattern.encode(), re.IGNORECASE | re.MULTILINE)


SUBJECT = header("Subject")
FROM = header("From")
# The last one, since a display name may hold an address too.
LAST_DOMAIN = re.compile(rb"@([^\s@<>(),;\"]{1,253})[^@]*\Z")
COMMENT = re.compile(rb"\([^()<>]*\)")
BCC = header("Bcc", "Resent-Bcc")
CC = header("Cc")
# A quoted name may hold a comma.
MAILBOX = re.compile(rb'(?:"(?:\\.|[^"\\])*"|[^,])+')
SIGNATURES = header("DKIM-Signature", "DomainKey-Signature")
ADDRESSEES = header("To", "Cc", "Bcc", "Resent-Bcc")


def head(message: bytes) -> bytes:
    end = HEADER_END.search(message)
    return message[: end.start() + 1] if end else message


def subject(message: bytes) -> str:
    """The subject as text, for lists and search. A full parse would cost most of intake's time."""
    found = SUBJECT.search(head(message))
    # Encoded, a character takes at most twelve bytes, and the words around it a few more.
    return as_text(found[1][: MAX_SUBJECT_LENGTH * 20])[:MAX_SUBJECT_LENGTH] if found else ""


def from_domain(message: bytes) -> str:
    """The domain that customers see, and that their mail servers check with DMARC."""
    found = FROM.search(head(message))
    domain = found and LAST_DOMAIN.search(COMMENT.sub(b"", found[1]))
    return domain[1].decode(errors="replace").lower() if domain else ""


def headers(message: bytes, *names: str) -> list[str]:
    return [as_text(value) for value in header(*names).findall(head(message))]


def as_text(value: bytes) -> str:
    text = " ".join(value.decode(errors="replace").split())
    with contextlib.suppress(MessageError, LookupError, ValueError):
        text = "".join(
            word if isinstance(word, str) else word.decode(charset or "ascii")
            for word, charset in decode_header(text)
        )
    return " ".join(text.split()).encode(errors="replace").decode()


def texts(message: bytes) -> Iterator[str]:
    """Each part that is text, decoded."""
    with contextlib.suppress(RecursionError):
        parts = message_from_bytes(message).walk()
        yield from (text_of(part) for part in parts if part.get_content_maintype() == "text")


def text_of(part: Message) -> str:
    data = part.get_payload(decode=True)
    data = data if isinstance(data, bytes) else b""
    try:
        text = data.decode(part.get_content_charset("utf-8"), errors="replace")
    except (LookupError, ValueError):
        text = data.decode(errors="replace")
    return text.encode(errors="replace").decode()


def message_id(message: bytes) -> str:
    found = MESSAGE_ID.search(head(message))
    value = found["left"] + found["right"] if found else b""
    return value[:MAX_MESSAGE_ID_LENGTH].decode(errors="replace")


def with_crlf(message: bytes) -> bytes:
    """Every line ended by CRLF. Some servers take a bare CR or LF around a dot as the end."""
    return b"\r\n".join([*message.splitlines(), b""])


def replace(pattern: re.Pattern[bytes], replacement: bytes, message: bytes) -> bytes:
    """Among the headers only."""
    top = head(message)
    return pattern.sub(replacement, top) + message[len(top) :]


def without_bcc(message: bytes) -> bytes:
    return replace(BCC, b"", message)


def without_copy_to(message: bytes, mention: re.Pattern[str]) -> bytes:
    """With no Bcc, and with this address gone from Cc, which a signature covers."""
    listed = MAILBOX.findall(b",".join(CC.findall(head(message))))
    others = [box.strip() for box in listed if not mention.search(as_text(box))]
    if len(others) < len(listed):
        cc = b"Cc: %b\r\n" % b",\r\n ".join(others) if others else b""
        message = cc + replace(SIGNATURES, b"", replace(CC, b"", message))
    return without_bcc(message)


def with_new_message_id(message: bytes, unique: str) -> bytes:
    """A signature covers the Message-ID, and a broken one is worse than none."""
    unsigned = replace(SIGNATURES, b"", message)
    return replace(MESSAGE_ID, rb"\g<name>%b\g<right>" % unique.encode(), unsigned)


def addressed_to(message: bytes, address: str) -> bytes:
    return f"To: {address}\r\n".encode() + replace(ADDRESSEES, b"", message)


def for_data_command(message: bytes) -> bytes:
    """The message as it follows SMTP's DATA: dots doubled, and the closing dot added."""
    lines = b"\n" + without_bcc(with_crlf(message))
    return lines.replace(b"\n.", b"\n..")[1:] + b".\r\n"
