"""The command line, as `mailqueue` and as `manage.py`."""

import gc
import os
import signal
import sys
from importlib import import_module

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from mailqueue import version

EXIT_MISCONFIGURED = 78  # EX_CONFIG of sysexits.h


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        # Django would answer with its own.
        print(version.current())
        return
    # Loading makes little garbage. Looking for it, then and at exit, would slow every command.
    gc.disable()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        # Django would swallow this error and then call our commands unknown.
        import_module(os.environ["DJANGO_SETTINGS_MODULE"])
    except ImproperlyConfigured as error:
        print(error, file=sys.stderr)
        sys.exit(EXIT_MISCONFIGURED)
    django.setup()
    gc.freeze()
    gc.enable()
    try:
        try:
            execute_from_command_line()
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. End quietly, as other programs do.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.raise_signal(signal.SIGPIPE)
