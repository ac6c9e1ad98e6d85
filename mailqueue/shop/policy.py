"""What the shop is told to hand over."""

from collections.abc import Iterable
from typing import Any

from mailqueue import database
from mailqueue.limits import MAX_MAIL_BYTES
from mailqueue.models import Kind, Mode, Settings
from mailqueue.models.kind import Handling

FOR_A_COPY = {"mode": Mode.DISABLED, "kinds": [], "max_mail_bytes": MAX_MAIL_BYTES}


def current(
    settings: Settings | None = None, kinds: Iterable[Kind] | None = None
) -> dict[str, Any]:
    """A kind in neither list has its bursts queued."""
    settings = settings or Settings.load()
    policy = {"mode": settings.mode, "kinds": [], "max_mail_bytes": MAX_MAIL_BYTES}
    if not settings.is_set_up:
        # Installing must not divert a live shop's mail into an untested server.
        return policy
    chosen = {kind.key: kind.handling for kind in (database.load(Kind) if kinds is None else kinds)}
    return policy | {
        "kinds": sorted(key for key in chosen if chosen[key] == Handling.QUEUE),
        "direct_kinds": sorted(key for key in chosen if chosen[key] == Handling.DIRECT),
    }
