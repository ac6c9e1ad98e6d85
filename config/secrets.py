"""The data folder, and the secrets that are generated into it once."""

import base64
import contextlib
import os
import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

WEBHOOK_PREFIX = "whsec_"
MIN_WEBHOOK_KEY_BYTES = 24


def data_dir(name: str) -> Path:
    path = Path(name).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if path.stat().st_mode & 0o077:
            path.chmod(0o700)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {path} (MAILQUEUE_DATA_DIR) cannot be used: {error.strerror}."
        ) from None
    return path


def generated(path: Path, prefix: str = "") -> str:
    try:
        if not path.exists():
            create(path, prefix + base64.b64encode(secrets.token_bytes(48)).decode())
        secret = path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"The secret {path} cannot be used: {error.strerror}.") from None
    if not secret:
        raise ImproperlyConfigured(f"The secret {path} is empty. Restore it, or delete the file.")
    return secret


def create(path: Path, secret: str) -> None:
    """Linked into place, so that processes starting together agree on one whole secret."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        print(secret, file=draft, flush=True)
        os.fsync(draft.fileno())
        with contextlib.suppress(FileExistsError):
            os.link(draft.name, path)


def webhook_secrets(value: str) -> list[str]:
    found = value.replace(",", " ").split()
    if not found or any(key_bytes(secret) < MIN_WEBHOOK_KEY_BYTES for secret in found):
        raise ImproperlyConfigured(
            f"MAILQUEUE_WEBHOOK_SECRET is too weak or malformed: it must be {WEBHOOK_PREFIX} and"
            f" the base64 of {MIN_WEBHOOK_KEY_BYTES} or more random bytes."
            f' Make one with: echo "{WEBHOOK_PREFIX}$(openssl rand -base64 32)"'
        )
    return found


def key_bytes(secret: str) -> int:
    if not secret.startswith(WEBHOOK_PREFIX):
        return 0
    key = secret.removeprefix(WEBHOOK_PREFIX).rstrip("=")
    try:
        return len(base64.b64decode(key + "=" * (-len(key) % 4), validate=True))
    except ValueError:
        return 0
