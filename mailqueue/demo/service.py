"""An installation in an empty folder, so that neither a real .env nor real variables reach it."""

import base64
import contextlib
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import config
from config import environment

PROGRAM = [sys.executable, "-c", "from config.cli import main; main()"]


class Service:
    def __init__(self, folder: str, email_url: str) -> None:
        self.folder = folder
        self.password = secrets.token_urlsafe(9)
        self.secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
        self.env = {name: os.environ[name] for name in os.environ if name not in environment.NAMES}
        self.env |= {
            "ALLOWED_HOSTS": "*",
            "DJANGO_SETTINGS_MODULE": "config.settings",
            "DJANGO_SUPERUSER_PASSWORD": self.password,
            "EMAIL_URL": email_url,
            "MAILQUEUE_WEBHOOK_SECRET": self.secret,
            "PYTHONPATH": str(Path(config.__file__).parents[1]),
        }

    def run(self, arguments: str, stdin: bytes = b"") -> None:
        command = [*PROGRAM, *arguments.split()]
        subprocess.check_output(command, cwd=self.folder, env=self.env, input=stdin)

    @contextlib.contextmanager
    def serving(self, address: str) -> Iterator[subprocess.Popen]:
        command = [*PROGRAM, "serve", "--bind", address.removeprefix("http://")]
        serve = subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=subprocess.PIPE)
        with serve:
            try:
                # Its first line comes once it is listening.
                assert serve.stdout
                serve.stdout.readline()
                yield serve
            finally:
                serve.terminate()
