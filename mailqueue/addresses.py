"""Envelope addresses: one mailbox each, and nothing that could end an SMTP command."""

import re
from collections.abc import Iterable
from contextlib import suppress

import idna

MAX_LENGTH = 254
ATOM = r"[\w.!#$%&'*+/=?^`{|}~-]+"
QUOTED = r'"[ !#-;=?-\[\]-~]+"'
LOCAL_PART = re.compile(f"{ATOM}|{QUOTED}")
DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)*|\[[0-9A-Fa-fIPv:.]+\]", re.ASCII)


def clean(value: object) -> str:
    """The address as SMTP takes it, or ValueError."""
    if isinstance(value, str):
        local, _, host = value.strip(" ").rpartition("@")
        host = in_ascii(host)
        address = f"{local}@{host}"
        if len(address) <= MAX_LENGTH and LOCAL_PART.fullmatch(local) and DOMAIN.fullmatch(host):
            return address
    raise ValueError(f"{value!r:.80} is not one plain address such as name@example.com")


def in_ascii(domain: str) -> str:
    """As DNS spells it; empty if it cannot."""
    try:
        return domain if domain.isascii() else idna.encode(domain, uts46=True).decode()
    except UnicodeError:
        return ""


def domain(address: str) -> str:
    return address.rpartition("@")[2].lower()


def spellings(address: str) -> list[str]:
    """A clean address, and the same as people write it if its domain has accents."""
    if "xn--" in address:
        local, _, domain = address.rpartition("@")
        with suppress(UnicodeError):
            return [address, f"{local}@{idna.decode(domain)}"]
    return [address]


def mention(texts: Iterable[str]) -> re.Pattern[str]:
    """Finds any of these addresses or names, but not as a part of a longer one."""
    any_text = "|".join(map(re.escape, sorted(texts)))
    return re.compile(rf"(?<![\w.+-])(?<!\w')(?:{any_text})(?![\w-]|\.\w)", re.IGNORECASE)
