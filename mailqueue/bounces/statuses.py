"""The standard form of a bounce, which has a block of headers for each recipient."""

from collections.abc import Iterator
from email.message import Message

from mailqueue.bounces.reports import Event

ACTIONS = {
    "fail": Event.FAILED,
    "error": Event.FAILED,
    "expired": Event.FAILED,
    "delay": Event.DELAYED,
}


def blocks(bounce: Message) -> list[Message]:
    """flufl.bounce reads these too, but drops their reasons."""
    parts = [part for part in own_parts(bounce) if part.get_content_subtype() == "delivery-status"]
    return [block for part in parts for block in part.walk() if block["Action"]]


def named_in(block: Message) -> str:
    named = block.get_all("Original-Recipient", []) + block.get_all("Final-Recipient", [])
    return " ".join(map(str, named))


def event_of(block: Message) -> Event | None:
    action = str(block["Action"]).lower()
    return next((event for start, event in ACTIONS.items() if action.startswith(start)), None)


def own_parts(message: Message) -> Iterator[Message]:
    """Unlike `walk`, this stays out of the returned mail."""
    if message.get_content_maintype() == "multipart" and message.is_multipart():
        for part in message.get_payload():
            yield from own_parts(part)  # type: ignore[arg-type]
    else:
        yield message
