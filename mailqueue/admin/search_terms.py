"""Reads what staff have typed or pasted into a search."""

import re

from mailqueue import addresses
from mailqueue.admin.forms import bare_address
from mailqueue.admin.lists import MAX_WORDS
from mailqueue.queue import words

# Folded, so "č." is "c." here.
BESIDE_NUMBERS = re.compile(
    r"(?<![a-z])(orders?|obj|objednavk[ay]|no|number|c|cislo|and|a)(?![a-z])\.?|[#,;:]"
)
NUMBER = re.compile(r"[0-9]{1,18}")
BETWEEN_ADDRESSES = re.compile(r'[\s,;:<>()"„“”«»]+')
QUOTES = re.compile("[„“”«»]")
PUNCTUATION = '<>()[]",;:.#'
SHORTEST_QUEUE_ID = 6
# Staff copy these along with a name, but no mail has them.
TITLES = {"pan", "pani", "slecna", "mr", "mrs", "ms", "ing", "mgr", "bc", "dr", "mudr", "judr"}


def order_numbers(text: str) -> list[str]:
    """Those of "order 1042" or "č. 1042, 1043", or none if there are other words."""
    numbers = BESIDE_NUMBERS.sub(" ", " ".join(words.split(text))).split()
    return list(dict.fromkeys(numbers)) if all(map(NUMBER.fullmatch, numbers)) else []


def bare_id(text: str) -> str:
    return re.sub(r"(?i)^message-id:", "", text).strip(" <>")


def whole_address(text: str) -> str:
    """Empty if the text is not one address."""
    try:
        return addresses.clean(bare_address(text))
    except ValueError:
        return ""


def addresses_in(text: str) -> list[str]:
    """Whole or in part."""
    found = (word.rstrip(".") for word in BETWEEN_ADDRESSES.split(text) if "@" in word)
    return list(dict.fromkeys(found))


def parts_of(text: str) -> list[str]:
    """The parts of words that a mail must all have."""
    typed = words.split(QUOTES.sub(" ", bare_address(text) or text))
    parts = [word.strip(PUNCTUATION) or word for word in typed]
    return ([part for part in parts if part not in TITLES] or parts)[:MAX_WORDS]


def may_be_queue_id(parts: list[str]) -> bool:
    return any(map(NUMBER.search, parts)) and max(map(len, parts)) >= SHORTEST_QUEUE_ID
