"""The fixtures that every suite shares, and which suites run in this pass."""

import contextlib
import math
import os
import shutil
from datetime import timedelta

import hypothesis
import pytest
from django.conf import settings as django_settings
from django.utils import translation

from mailqueue.models import Account
from mailqueue.queue import controls
from tests.support.database_server import SEARCH_PATH, DatabaseServer, server_program
from tests.support.factories import MailFactory
from tests.support.mail_server import MailServer
from tests.support.service import Service
from tests.support.time_travel import Clock, TravellingSender
from tests.support.webhook import event, signed

DATABASE = os.environ.get("TEST_DATABASE", "sqlite")
SKIPS_ARE_ERRORS = bool(os.environ.get("NO_SKIPS"))

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    def runs_here(item):
        return all(mark.args[0] == DATABASE for mark in item.iter_markers("only_on"))

    config.hook.pytest_deselected(items=[item for item in items if not runs_here(item)])
    # Those with real processes mostly wait, which the others can use.
    items[:] = sorted(filter(runs_here, items), key=lambda item: "processes" not in item.path.parts)


def pytest_runtest_setup(item):
    needed = {program for mark in item.iter_markers("needs") for program in mark.args}
    missing = [name for name in sorted(needed) if not shutil.which(name, path=SEARCH_PATH)]
    if DATABASE == "mariadb" and not server_program():
        missing.append("MariaDB with mysqlclient")
    if missing:
        pytest.skip(f"needs {', '.join(missing)}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and SKIPS_ARE_ERRORS:
        report.outcome, report.longrepr = "failed", f"skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def mariadb():
    # Tests of durability start their own server; here, waiting for the disk only costs time.
    with DatabaseServer("--innodb-flush-log-at-trx-commit=2") as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if DATABASE == "mariadb":
        django_settings.DATABASES["default"]["PORT"] = request.getfixturevalue("mariadb").port


@pytest.fixture(autouse=True)
def own_data_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    # Nothing listens here, so a test without `mail_server` reaches no real one.
    settings.MAIL_SERVER = settings.MAIL_SERVER | {"host": "127.0.0.1", "port": 1}


@pytest.fixture(autouse=True)
def in_english():
    """A request in Czech, in any earlier test, leaves Czech active in this thread."""
    translation.deactivate()


@pytest.fixture
def clock(monkeypatch):
    """Stops the service's time, which then moves only by `clock.advance(minutes=1)`."""
    stopped = Clock()
    monkeypatch.setattr("mailqueue.clock.now", stopped.now)
    return stopped


@pytest.fixture
def mail_server(request, settings):
    """The SMTP server that the service sends to. Beside `clock`, it keeps that time."""
    options = {}
    if "clock" in request.fixturenames:
        options["clock"] = request.getfixturevalue("clock").timestamp
    with MailServer(**options) as server:
        settings.MAIL_SERVER = settings.MAIL_SERVER | {"port": server.port}
        yield server


@pytest.fixture
def uncapped(db):
    controls.change_settings({"per_minute": 1_000_000})


@pytest.fixture
def drain(db, clock, mail_server, monkeypatch):
    """Runs a real sender in this process, travelling through its waits.

    `drain()` ends when no mail is due or a hold begins. `drain(hours=1)` runs for that long.
    """

    for module in ("loop", "pool", "channel"):
        monkeypatch.setattr(f"mailqueue.sender.{module}.monotonic", clock.monotonic)
    monkeypatch.setattr("mailqueue.sender.pool.LOOK_SECONDS", math.inf)
    monkeypatch.setattr("mailqueue.sender.loop.BEAT_SECONDS", math.inf)
    monkeypatch.setattr("mailqueue.smtp.connection.RECONNECT_SECONDS", 0)
    # Further connections would make the order of arrival a matter of chance.
    monkeypatch.setattr(Account, "most_connections", lambda account, now: 1)

    def run(**length):
        if not length:
            return TravellingSender(clock).run()
        end = clock.now() + timedelta(**length)
        sender = TravellingSender(clock, end)
        stop = sender.run(waits_for=lambda step: clock.now() < end or sender.is_due())
        clock.moment = end
        return stop

    return run


@pytest.fixture
def has_sent(drain, clock, mail_server):
    """The account delivered a mail an hour ago, as every one in use has, and so has a control."""
    MailFactory(to="owner@example.com")
    drain()
    clock.advance(hours=1)
    mail_server.received.clear()


@pytest.fixture
def post(client, db, settings):
    """Posts a signed event to the webhook in this process: `post("mail.enqueue", mails=[…])`."""

    def send(type, **data):
        body = event(type, **data)
        headers = signed(body, settings.WEBHOOK_SECRETS[0])
        return client.post("/webhook/", body, content_type="application/json", headers=headers)

    return send


@pytest.fixture
def make_service(request, tmp_path):
    """Makes installations on this pass's database, not yet migrated or started."""

    def make(mail_server):
        environment = {"EMAIL_URL": mail_server.url}
        if DATABASE == "mariadb":
            server = request.getfixturevalue("mariadb")
            environment["DATABASE_URL"] = server.url(server.create_database())
        return stack.enter_context(Service(tmp_path / f"service-{mail_server.port}", **environment))

    with contextlib.ExitStack() as stack:
        yield make


@pytest.fixture
def service(mail_server, make_service):
    return make_service(mail_server)
