"""Encrypts passwords and tokens, since WordPress can read our tables. The key is not in them.

A value can be tied to its `destination`, such as a server. Then whoever writes another server into
the table cannot have the password sent there.
"""

import base64
import hashlib
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


class KeyLost(Exception):
    """The value was encrypted with another key than the present one."""


def cipher(destination: str) -> "Fernet":
    # Large, and an installation with only EMAIL_URL stores no secret.
    from cryptography.fernet import Fernet

    key = hashlib.sha256((settings.ENCRYPTION_KEY + destination).encode()).digest()
    return Fernet(base64.urlsafe_b64encode(key))


def encrypt(text: str, destination: str = "") -> str:
    return text and cipher(destination).encrypt(text.encode()).decode()


def decrypt(stored: str, destination: str = "") -> str:
    if not stored:
        return ""
    from cryptography.fernet import InvalidToken

    try:
        return cipher(destination).decrypt(stored).decode()
    except InvalidToken:
        raise KeyLost from None
