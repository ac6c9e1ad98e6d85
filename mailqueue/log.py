"""Writes the log that staff read. Codes are worded in `wording`; no body or secret goes here."""

from functools import partial
from typing import Any

from mailqueue import clock
from mailqueue.models import Level, LogEntry, Settings


def write(
    level: Level,
    code: str,
    *,
    mail_id: int | None = None,
    reply: str = "",
    actor: str = "",
    **values: Any,
) -> None:
    LogEntry.objects.create(
        at=clock.now(),
        level=level,
        code=code,
        values=values,
        mail_id=mail_id,
        reply=reply,
        actor=actor,
    )


info = partial(write, Level.INFO)
warning = partial(write, Level.WARNING)
error = partial(write, Level.ERROR)


def debug(settings: Settings, code: str, **details: Any) -> None:
    if settings.debug:
        write(Level.DEBUG, code, **details)
