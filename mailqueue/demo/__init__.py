"""The demo: a real `serve` on throw-away data, between a pretend shop and a pretend host."""

import base64
import contextlib
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from tqdm import tqdm

import config
from config import environment
from mailqueue.demo import host, shop

BURST = 100
HOST_LIMIT_PER_MINUTE = 60
CAP_PER_MINUTE = 50
PROGRAM = [sys.executable, "-c", "from config.cli import main; main()"]


def run(address: str, say: Callable[[str], None]) -> None:
    password = secrets.token_urlsafe(9)
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    with host.running(HOST_LIMIT_PER_MINUTE) as mail_host:
        variables = {
            "EMAIL_URL": f"smtp://127.0.0.1:{mail_host.port}",
            "MAILQUEUE_WEBHOOK_SECRET": secret,
            "ALLOWED_HOSTS": "*",
            "DJANGO_SUPERUSER_PASSWORD": password,
        }
        with service(address, variables) as serve:
            shop.post_burst(f"{address}/webhook/", secret, BURST)
            say(f"Admin:    {address}/admin/\nLogin:    demo\nPassword: {password}\n")
            say(
                f"The shop has posted {BURST} mails at once. The mail server refuses more than"
                f" {HOST_LIMIT_PER_MINUTE} a minute, and the cap is {CAP_PER_MINUTE}."
            )
            with tqdm(total=BURST, unit="mail", desc="Received", disable=None) as bar:
                while len(mail_host.accepted) < BURST and serve.poll() is None:
                    time.sleep(0.2)
                    bar.update(len(mail_host.accepted) - bar.n)
            say(
                f"The mail server received {len(mail_host.accepted)} mails and refused"
                f" {mail_host.refused}. Ctrl-C ends the demo."
            )
            serve.wait()


@contextlib.contextmanager
def service(address: str, variables: dict[str, str]) -> Iterator[subprocess.Popen]:
    """`serve` in an empty folder, so that neither a real .env nor real variables reach it."""
    env = {name: value for name, value in os.environ.items() if name not in environment.NAMES}
    env |= variables | {
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "PYTHONPATH": str(Path(config.__file__).parents[1]),
    }
    with tempfile.TemporaryDirectory(prefix="mailqueue-demo-") as folder:
        for arguments in (
            ["migrate"],
            ["configure", f"--per-minute={CAP_PER_MINUTE}"],
            ["createsuperuser", "--noinput", "--username=demo", "--email=demo@example.com"],
        ):
            command = [*PROGRAM, *arguments]
            subprocess.run(command, cwd=folder, env=env, stdout=subprocess.DEVNULL, check=True)
        command = [*PROGRAM, "serve", "--bind", address.removeprefix("http://")]
        with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as serve:
            try:
                # Its first line comes once it is listening.
                assert serve.stdout
                serve.stdout.readline()
                yield serve
            finally:
                serve.terminate()
                serve.wait()
