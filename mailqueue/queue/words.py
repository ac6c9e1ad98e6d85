"""Packs the words of a block of mails into bytes that are quick to search.

Each distinct word has a line: the word in plain ASCII, then one character from beyond ASCII for
each mail that has it. So a search for part of a word can never match the list of mails.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

FIRST_PLACE = 0x80
ACCENTS = re.compile("[\u0300-\u036f]")
# These letters are not made of a plain one and an accent.
STROKED = str.maketrans("łøđı", "lodi")
# Phones curl an apostrophe, and people leave it out.
APOSTROPHES = re.compile("['`\u00b4\u2018\u2019\u02bc]")


def split(text: str) -> list[str]:
    return [fold(word) for word in APOSTROPHES.sub("", text).split()]


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """In lower case, without accents, and with any other script spelt in ASCII."""
    if word.isascii():
        return word.lower()
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold()).translate(STROKED)
    return plain.encode("ascii", "backslashreplace").decode()


def pack(texts: Iterable[tuple[int, str]], start: int) -> bytes:
    """Each text comes with its mail's key, and `start` is the block's first."""
    lines: defaultdict[str, str] = defaultdict(str)
    for key, text in texts:
        place = chr(FIRST_PLACE + key - start)
        for word in split(text):
            lines[word] += place
    return "".join(f"{word}{places}\n" for word, places in lines.items()).encode()


def keys_with(part: str, packed: bytes, start: int) -> set[int]:
    """The keys of the mails that have this part in some word."""
    places = set(b"".join(places_after(part).findall(packed)).decode())
    return {start + ord(place) - FIRST_PLACE for place in places}


@lru_cache
def places_after(part: str) -> re.Pattern[bytes]:
    return re.compile(re.escape(part.encode()) + rb"[^\x80-\xff]*([^\n]*)")
