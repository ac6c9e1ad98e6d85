"""Envelope addresses: one mailbox each, and nothing that could end an SMTP command."""

import re

import idna

MAX_LENGTH = 254
ATOM = r"[\w.!#$%&'*+/=?^`{|}~-]+"
QUOTED = r'"[ !#-;=?-\[\]-~]+"'
LOCAL_PART = re.compile(f"{ATOM}|{QUOTED}")
DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)*|\[[0-9A-Fa-fIPv:.]+\]", re.ASCII)


def clean(value: object) -> str:
    """The address as SMTP takes it, or ValueError."""
    if isinstance(value, str):
        local, _, domain = value.strip(" ").rpartition("@")
        if not domain.isascii():
            try:
                domain = idna.encode(domain, uts46=True).decode()
            except UnicodeError:
                domain = ""
        address = f"{local}@{domain}"
        if len(address) <= MAX_LENGTH and LOCAL_PART.fullmatch(local) and DOMAIN.fullmatch(domain):
            return address
    raise ValueError(f"{value!r:.80} is not one plain address such as name@example.com")
