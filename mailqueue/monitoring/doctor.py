"""What `doctor` examines beyond the queue's own problems: the things that rarely change."""

from collections.abc import Iterator

from django.conf import settings
from django.core.checks import run_checks
from django.db import Error as DatabaseError
from django.db import NotSupportedError, connection
from django.db.migrations.executor import MigrationExecutor

from mailqueue.models import Notifier, Shop
from mailqueue.monitoring import channels, database_check
from mailqueue.monitoring.problems.problem import Problem, Severity
from mailqueue.outages import is_over_limit
from mailqueue.shop import tables

Findings = Iterator[Problem]
ERROR, WARNING = Severity.ERROR, Severity.WARNING

MIN_SECRET_LENGTH = 32
MIN_SECRET_VARIETY = 12
MIN_PACKET_BYTES = 1024 * 1024


def database() -> Findings:
    try:
        connection.ensure_connection()
    except NotSupportedError as error:
        yield Problem("E001", ERROR, str(error), "Ask the host for a newer server, or use SQLite.")
        return
    except DatabaseError as error:
        hint = "Check DATABASE_URL, and that the server is running."
        if is_over_limit(error):
            hint = database_check.HINT
        yield Problem("E002", ERROR, f"The database cannot be reached: {error}", hint)
        return
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        yield Problem("E003", ERROR, "The tables are missing or out of date.", "Run `migrate`.")
    if connection.vendor == "mysql":
        yield from mysql_tables()
        yield from database_check.find()


def mysql_tables() -> Findings:
    ours = connection.introspection.django_table_names()
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT table_name, engine, table_collation FROM information_schema.tables"
            " WHERE table_schema = DATABASE()"
        )
        found = cursor.fetchall()
        cursor.execute("SELECT @@max_allowed_packet")
        packet_bytes = cursor.fetchone()[0]
    for name, engine, collation in found:
        if name in ours and not (engine == "InnoDB" and collation.startswith("utf8mb4")):
            yield Problem(
                "E004",
                ERROR,
                f"The table {name} is {engine} in {collation}, so it can lose mail or letters.",
                f"Run: ALTER TABLE {name} ENGINE=InnoDB,"
                " CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_520_ci",
            )
    if packet_bytes < MIN_PACKET_BYTES:
        hint = "Ask the host to raise it to 4M or more."
        yield Problem("E005", ERROR, "max_allowed_packet is too low for large mail.", hint)


def django_checks() -> Findings:
    for check in run_checks(include_deployment_checks=bool(settings.PUBLIC_URL)):
        if not check.is_silenced():
            level = ERROR if check.is_serious() else WARNING
            yield Problem(str(check.id), level, check.msg, check.hint or "")


def paired_shop() -> Findings:
    if not Shop.load().synced_at:
        hint = "Install the plugin (`plugin` writes its zip), and set its two constants."
        yield Problem("W030", WARNING, "The shop has never called.", hint)
        return
    # On SQLite the tables are out of reach by choice, which matters only to a notifier.
    are_wanted = connection.vendor == "mysql" or Notifier.objects.filter(active=True).exists()
    if are_wanted and (cause := tables.why_unreadable()):
        yield Problem("W031", WARNING, cause, "")


def secrets() -> Findings:
    named = [
        ("SECRET_KEY", settings.SECRET_KEY),
        ("MAILQUEUE_ENCRYPTION_KEY", settings.ENCRYPTION_KEY),
        ("MAILQUEUE_EVENTS_SECRET", settings.EVENTS_SECRET),
        ("MAILQUEUE_METRICS_TOKEN", settings.METRICS_TOKEN),
        *(("MAILQUEUE_WEBHOOK_SECRET", secret) for secret in settings.WEBHOOK_SECRETS),
    ]
    for name, secret in named:
        if len(secret) < MIN_SECRET_LENGTH or len(set(secret)) < MIN_SECRET_VARIETY:
            hint = "Remove it to have one generated, or use the output of: openssl rand -base64 48"
            yield Problem("W040", WARNING, f"{name} is easy to guess.", hint)
    if settings.DEBUG:
        hint = "Remove DEBUG from the environment."
        yield Problem("W041", WARNING, "Error pages show settings and mail to anyone.", hint)


def alerts() -> Findings:
    from apprise import Apprise

    if not (settings.ALERT_URLS or settings.PING_URL):
        hint = "Set MAILQUEUE_ALERT_URLS, MAILQUEUE_PING_URL or both."
        yield Problem("W050", WARNING, "Nobody will be told if the queue stops.", hint)
    for place, url in enumerate(channels.urls(), 1):
        if not Apprise.instantiate(url):
            text = f"Address {place} in MAILQUEUE_ALERT_URLS cannot be read."
            hint = "Each must be an Apprise address, such as ntfys://HOST/TOPIC."
            yield Problem("E051", ERROR, text, hint)
