"""What in a mail's text points to one person: a mail address, or a name with its street.

A name alone does not, since many people share one.
"""

import re
from itertools import pairwise

from mailqueue.queue import words

ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]*@[\w.-]*")
BETWEEN_WORDS = re.compile(r"<[^<>]*>|[,.]")
# "Dlouhá 12", perhaps after a company, or "12 Long".
STREET = r"(?:[^\s\d]+ ){1,6}\d\S*|\d\S* \S+"
# The town, the country and the phone stand between the street and the mail address.
REST_OF_BILLING_LENGTH = 120


def of(text: str) -> list[str]:
    """Each mail address, and each word with a number after it, as a street has."""
    found = ADDRESS.findall(" ".join(word for word in text.split() if "@" in word))
    pairs = pairwise(BETWEEN_WORDS.sub(" ", text).split())
    found += [f"{a}_{b}_" for a, b in pairs if b[0].isdigit() and not a[0].isdigit()]
    return words.split(" ".join(dict.fromkeys(found)))


def flat(text: str) -> str:
    """Its words, however they were typed or laid out, each between spaces."""
    return f" {' '.join(words.split(BETWEEN_WORDS.sub(' ', text)))} "


def streets(text: str, name: str, address: str) -> set[str]:
    """The name with its street, flat, from the billing details that end in this mail address."""
    rest = rf"(?=.{{0,{REST_OF_BILLING_LENGTH}}}{re.escape(flat(address).lstrip())})"
    return set(re.findall(rf"{re.escape(flat(name))}(?:{STREET}) {rest}", flat(text)))
