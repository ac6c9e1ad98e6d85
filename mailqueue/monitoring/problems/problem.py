"""One thing that is wrong with the queue."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial
from typing import Any, Self

from django.utils.functional import Promise

from mailqueue.formats import number, readable

# The code of every problem that can arise.
CODES: list[str] = []


class Severity(IntEnum):
    NOTICE = 1  # shown to whoever looks
    WARNING = 2  # also sent as an alert
    ERROR = 3  # mail is stopped: also fails /healthz


@dataclass(frozen=True)
class Problem:
    """The text and the remedy are plain text. They go to chat services, so they name no person."""

    code: str
    level: Severity
    text: str | Promise
    remedy: str | Promise
    # The mail server's words, which may name a customer. Alerts leave them out.
    reply: str = ""
    # The name of the sending account that has it, if one does.
    account: str = ""

    def __str__(self) -> str:
        return f"{str(self.text).rstrip('.')}. {self.remedy}".strip()

    @property
    def stops_mail(self) -> bool:
        return self.level == Severity.ERROR

    def about(self, *, text: str | Promise = "", reply: str = "", **values: Any) -> Self:
        """This problem as it stands now, with its placeholders filled in and numbers formatted."""
        values |= {name: number(value) for name, value in values.items() if isinstance(value, int)}
        text, remedy = str(text or self.text) % values, str(self.remedy) % values
        return replace(self, text=readable(text), remedy=readable(remedy), reply=reply)


def define(level: Severity, code: str, text: str | Promise, remedy: str | Promise) -> Problem:
    CODES.append(code)
    return Problem(code, level, text, remedy)


notice = partial(define, Severity.NOTICE)
warning = partial(define, Severity.WARNING)
error = partial(define, Severity.ERROR)
