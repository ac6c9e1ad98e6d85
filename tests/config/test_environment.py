"""`.env` and its URLs are read as people write them, or refused by name and never by value."""

import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from config import connections, environment, secrets
from tests.support.service import ROOT, Service

URL = "mysql://shop:s3cret@db.example.cz/shop"


def read(tmp_path, data):
    (tmp_path / ".env").write_bytes(data if isinstance(data, bytes) else data.encode())
    return environment.read_file(tmp_path / ".env")


@pytest.mark.parametrize(
    "text",
    [
        f"DATABASE_URL={URL}",
        f"\ufeffDATABASE_URL={URL}\r\n",
        f"  DATABASE_URL = {URL}  \n",
        f"DATABASE_URL={URL}  # the shop's own\n",
        f"# ours\n\nexport DATABASE_URL='{URL}'\nOTHER_PROGRAM=1\n",
        f'DATABASE_URL="{URL}"\nDATABASE_URL={URL}\n',
    ],
)
def test_a_line_is_read_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == {"DATABASE_URL": URL}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (f"\n\nDATABASE_URL: {URL}", "line 3: expected NAME=value"),
        (f"DATABASE_URL:{URL}?a=b", "line 1: expected NAME=value"),
        (URL, "line 1: expected NAME=value"),
        (f'DATABASE_URL="{URL}\n', "quotes closed"),
        (f"DATABSE_URL={URL}", "Did you mean DATABASE_URL"),
        (f"database_url={URL}", "Did you mean DATABASE_URL"),
        (f"DATABASE_URL={URL}\nDATABASE_URL={URL}2", "line 2: DATABASE_URL is set twice"),
        (f"DATABASE_URL={URL}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_line_that_cannot_be_read_is_refused(tmp_path, data, cause):
    with pytest.raises(ImproperlyConfigured, match=cause) as refusal:
        read(tmp_path, data)
    assert "s3cret" not in str(refusal.value)


def test_a_dollar_is_only_a_dollar(tmp_path):
    assert read(tmp_path, "SECRET_KEY=$HOME${HOME}") == {"SECRET_KEY": "$HOME${HOME}"}


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("smtp://shop:s3cret#1@mail.example.cz", "%23"),
        ("smtp://shop:123/s3cret@mail.example.cz", "%2F"),
        ("smtp://shop:s3cret?@mail.example.cz", "%3F"),
        ("smtp://shop:s3cret", "host and port"),
        ("smtp://", "no host"),
        ("smtps://shop:s3cret@mail.example.cz:465", r"smtp\+ssl"),
        ("smtp://mail.example.cz?tls=true", r"smtp\+tls"),
        ("consolemail://", "must start with"),
        ("dummymail://", "must start with"),
        ("", "must start with"),
    ],
)
def test_a_doubtful_mail_url_is_refused(url, cause):
    with pytest.raises(ImproperlyConfigured, match=cause) as refusal:
        connections.email(url)
    assert "s3cret" not in str(refusal.value)


@pytest.mark.parametrize(("scheme", "port"), [("smtp", 25), ("smtp+tls", 587), ("smtp+ssl", 465)])
def test_the_port_follows_the_scheme(scheme, port):
    server = connections.email(f"{scheme}://shop@example.cz:p@ss:w+rd@mail.example.cz")
    assert (server["user"], server["password"]) == ("shop@example.cz", "p@ss:w+rd")
    assert (server["host"], server["port"]) == ("mail.example.cz", port)


@pytest.mark.parametrize("url", ["", "postgres://a/b", "mysql://shop:s3cret@db", "sqlite://"])
def test_a_doubtful_database_url_never_means_sqlite(tmp_path, url):
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL"):
        connections.database(url, tmp_path)


@pytest.mark.parametrize("secret", ["changeme", "whsec_c2hvcnQ=", "whsec_" + "!" * 40])
def test_a_weak_webhook_secret_is_refused(secret):
    with pytest.raises(ImproperlyConfigured, match="24 or more random bytes"):
        secrets.webhook_secrets(secret)


@pytest.mark.only_on("sqlite")
def test_an_empty_secret_file_never_means_no_secret(tmp_path):
    (tmp_path / "metrics-token").touch()
    with pytest.raises(ImproperlyConfigured, match="metrics-token is empty"):
        secrets.generated(tmp_path / "metrics-token")


def test_a_misread_file_stops_the_command_with_one_line(tmp_path):
    (tmp_path / ".env").write_text("EMAIL_URL=smtp://shop:s3cret#1@mail.example.cz")
    done = Service(tmp_path).run("status", check=False)
    assert done.returncode == 78
    assert done.stderr.startswith("EMAIL_URL has a special character")
    assert done.stderr.count("\n") == 1


@pytest.mark.only_on("sqlite")
def test_processes_that_start_together_agree_on_private_secrets(tmp_path):
    code = "from config import settings as s; print(s.SECRET_KEY, s.WEBHOOK_SECRETS, s.DEBUG)"
    options = {"cwd": tmp_path, "env": {"PYTHONPATH": str(ROOT)}, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", code], **options) for _ in range(4)]
    [output] = {process.communicate()[0] for process in processes}
    assert output.endswith(b"False\n")
    assert (tmp_path / "data").stat().st_mode & 0o777 == 0o700


@pytest.mark.only_on("sqlite")
def test_a_public_address_passes_the_deployment_checks(tmp_path):
    service = Service(tmp_path, MAILQUEUE_PUBLIC_URL="https://queue.example.cz/")
    assert "no issues" in service.run("check", "--deploy", "--fail-level=WARNING").stdout
