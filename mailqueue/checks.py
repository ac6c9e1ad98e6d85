"""What `doctor` examines.

These system checks are not in Django's registry: they reach the network and judge a running
service, which `migrate` and `check` should not.
"""

import smtplib
import ssl
from collections.abc import Iterator

from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning
from django.db import Error as DatabaseError
from django.db import NotSupportedError, connection
from django.db.migrations.executor import MigrationExecutor

from mailqueue import health, restock, shop, smtp, status
from mailqueue.models import Shop
from mailqueue.replies import Stage

Findings = Iterator[CheckMessage]

MIN_SECRET_LENGTH = 32
MIN_SECRET_VARIETY = 12
MIN_PACKET_BYTES = 1024 * 1024


def database() -> Findings:
    try:
        connection.ensure_connection()
    except NotSupportedError as error:
        yield Error(
            str(error), "Ask the host for a newer server, or use SQLite.", id="mailqueue.E001"
        )
        return
    except DatabaseError as error:
        hint = "Check DATABASE_URL, and that the server is running."
        yield Error(f"The database cannot be reached: {error}", hint, id="mailqueue.E002")
        return
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        yield Error("The tables are missing or out of date.", "Run `migrate`.", id="mailqueue.E003")
    if connection.vendor == "mysql":
        yield from mysql_tables()


def mysql_tables() -> Findings:
    ours = connection.introspection.django_table_names()
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT table_name, engine, table_collation FROM information_schema.tables"
            " WHERE table_schema = DATABASE()"
        )
        tables = cursor.fetchall()
        cursor.execute("SELECT @@max_allowed_packet")
        packet_bytes = cursor.fetchone()[0]
    for name, engine, collation in tables:
        if name in ours and not (engine == "InnoDB" and collation.startswith("utf8mb4")):
            yield Error(
                f"The table {name} is {engine} in {collation}, so it can lose mail or letters.",
                f"Run: ALTER TABLE {name} ENGINE=InnoDB,"
                " CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_520_ci",
                id="mailqueue.E004",
            )
    if packet_bytes < MIN_PACKET_BYTES:
        hint = "Ask the host to raise it to 4M or more."
        yield Error("max_allowed_packet is too low for large mail.", hint, id="mailqueue.E005")


def mail_server() -> Findings:
    """Connects and logs in, and sends nothing."""
    server = settings.MAIL_SERVER
    session = smtp.Connection()
    try:
        exposed = smtp.exposes_password(session.open())
    except smtp.Refused as refusal:
        if refusal.reply.stage == Stage.AUTH:
            problem = "refused the login", "Check the user and password in EMAIL_URL.", "E011"
        elif isinstance(refusal.__cause__, ssl.SSLError | smtplib.SMTPNotSupportedError):
            hint = (
                "Use smtp+ssl:// for port 465 and smtp+tls:// for 587, with the host name that is"
                " on the server's certificate."
            )
            problem = "has no TLS that can be trusted", hint, "E012"
        else:
            hint = "Check the host and port in EMAIL_URL, and that no firewall is in the way."
            problem = "cannot be used", hint, "E010"
        text = f"The mail server {server['host']}:{server['port']} {problem[0]}: {refusal}"
        yield Error(text, problem[1], id=f"mailqueue.{problem[2]}")
        return
    session.close()
    if exposed:
        hint = "Ask the host for a port with TLS, and use smtp+tls:// or smtp+ssl://."
        yield Warning(
            "The mail password crosses the network unencrypted.", hint, id="mailqueue.W013"
        )


def queue() -> Findings:
    state = status.current()
    for trouble in health.troubles(state):
        yield from_text(Error if trouble.stops_mail else Warning, trouble.text, trouble.code)
    if not state.settings.caps_saved_at:
        hint = "Ask the host for its limits, then run `configure --per-minute N --per-hour N`."
        yield Warning(
            "The caps are not chosen, so the shop queues nothing.", hint, id="mailqueue.W020"
        )
    if not state.settings.server_accepted_at:
        text = "The mail server has not yet accepted a mail, so the shop queues nothing."
        yield Warning(text, "Run `testmail FROM TO`.", id="mailqueue.W021")


def paired_shop() -> Findings:
    paired = Shop.load()
    if not paired.synced_at:
        hint = "Install the plugin (`plugin` writes its zip), and set its two constants."
        yield Warning("The shop has never called.", hint, id="mailqueue.W030")
    for code, text in zip(paired.warning_codes(), paired.warning_texts(), strict=True):
        yield from_text(Warning, text, code)
    if paired.synced_at:
        for text in filter(None, [shop.problem(), *restock.warnings()]):
            yield from_text(Warning, text, "W031")


def from_text(level: type[Error] | type[Warning], text: str, code: str) -> CheckMessage:
    """The dashboard's texts give the finding in their first sentence, and then the remedy."""
    finding, _, remedy = text.partition(". ")
    return level(f"{finding.rstrip('.')}.", remedy or None, id=f"mailqueue.{code}")


def secrets() -> Findings:
    named = [
        ("SECRET_KEY", settings.SECRET_KEY),
        ("MAILQUEUE_METRICS_TOKEN", settings.METRICS_TOKEN),
        *(("MAILQUEUE_WEBHOOK_SECRET", secret) for secret in settings.WEBHOOK_SECRETS),
    ]
    for name, secret in named:
        if len(secret) < MIN_SECRET_LENGTH or len(set(secret)) < MIN_SECRET_VARIETY:
            hint = "Remove it to have one generated, or use the output of: openssl rand -base64 48"
            yield Warning(f"{name} is easy to guess.", hint, id="mailqueue.W040")
    if settings.DEBUG:
        hint = "Remove DEBUG from the environment."
        yield Warning("Error pages show settings and mail to anyone.", hint, id="mailqueue.W041")


def alerts() -> Findings:
    from apprise import Apprise

    if not (settings.ALERT_URLS or settings.PING_URL):
        hint = "Set MAILQUEUE_ALERT_URLS, MAILQUEUE_PING_URL or both."
        yield Warning("Nobody will be told if the queue stops.", hint, id="mailqueue.W050")
    if settings.ALERT_URLS and not Apprise().add(settings.ALERT_URLS):
        hint = "Each must be an Apprise address, such as ntfys://HOST/TOPIC."
        yield Error("MAILQUEUE_ALERT_URLS cannot all be read.", hint, id="mailqueue.E051")
