"""What the commands share: plain errors, an actor's name, and how they write things."""

import getpass
from datetime import datetime
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import Error as DatabaseError

EXIT_USAGE = 2
HIDDEN_OPTIONS = "force-color no-color pythonpath settings traceback verbosity version"


class UsageError(CommandError):
    def __init__(self, cause: object) -> None:
        super().__init__(str(cause), returncode=EXIT_USAGE)


class QueueCommand(BaseCommand):
    # `doctor` runs the checks. Here they would only slow every start.
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {f"--{name}" for name in HIDDEN_OPTIONS.split()}

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except DatabaseError as error:
            hint = "Run `migrate` if this is a new or upgraded installation, or `doctor`."
            raise CommandError(f"The database cannot be used: {error}\n{hint}") from error

    @property
    def actor(self) -> str:
        return f"{getpass.getuser()} (shell)"


def option(field_name: str) -> str:
    return "--" + field_name.replace("_", "-")


def utc(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC"
