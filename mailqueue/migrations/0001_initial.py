import re

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import mailqueue.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=20, unique=True)),
                ("began_at", models.DateTimeField()),
                ("announced", models.BooleanField(default=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Gate",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("slot_at", models.DateTimeField(null=True)),
                ("slot_size", models.PositiveSmallIntegerField(default=0)),
                ("claimed", models.PositiveIntegerField(default=0)),
                ("own_total", models.BigIntegerField(default=0)),
                ("total", models.BigIntegerField(default=0)),
                ("ledger_ends_at", models.DateTimeField(null=True)),
                ("last_attempt_at", models.DateTimeField(null=True)),
                ("paused_at", models.DateTimeField(null=True)),
                ("restored_through", models.DateTimeField(null=True)),
                (
                    "hold_reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("paused", "Paused"),
                            ("throttle", "Throttle"),
                            ("transport", "Transport"),
                        ],
                        max_length=9,
                    ),
                ),
                ("hold_since", models.DateTimeField(null=True)),
                ("hold_until", models.DateTimeField(null=True)),
                ("hold_reply", models.TextField(blank=True)),
                ("hold_strikes", models.PositiveIntegerField(default=0)),
                ("suspects", models.JSONField(default=list)),
                ("slowed_per_minute", models.PositiveIntegerField(null=True)),
                ("slowed_at", models.DateTimeField(null=True)),
                ("advised_window", models.CharField(blank=True, max_length=6)),
                ("advised_cap", models.PositiveIntegerField(null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Kind",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100, unique=True, verbose_name="kind")),
                ("title", models.CharField(blank=True, max_length=255, verbose_name="title")),
                ("handled", models.BooleanField(default=False, verbose_name="handled")),
                (
                    "priority",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "High"), (2, "Normal"), (3, "Low")],
                        default=2,
                        verbose_name="priority",
                    ),
                ),
            ],
            options={
                "verbose_name": "mail kind",
                "verbose_name_plural": "mail kinds",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Listener",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("site_token", models.CharField(blank=True, max_length=64)),
                ("scanned_at", models.DateTimeField(null=True)),
                ("scanned_before_at", models.DateTimeField(null=True)),
                ("answered_at", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Notifier",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                ("title", models.CharField(max_length=255)),
                ("kind", models.CharField(max_length=100)),
                ("moves", models.JSONField(blank=True, default=list)),
                ("active", models.BooleanField(default=True)),
                ("declines", models.TextField(blank=True)),
                ("enabled", models.BooleanField(default=True)),
                ("added_at", models.DateTimeField(default=mailqueue.clock.now)),
            ],
            options={
                "ordering": ["key"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Settings",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[("enabled", "On"), ("draining", "Draining"), ("disabled", "Off")],
                        default="enabled",
                        max_length=8,
                        verbose_name="mode",
                    ),
                ),
                (
                    "per_minute",
                    models.PositiveIntegerField(
                        default=5,
                        help_text="Each recipient counts as one mail, as it does at the host.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="mails a minute",
                    ),
                ),
                (
                    "per_hour",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="0 means no hourly cap.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="mails an hour",
                    ),
                ),
                (
                    "per_day",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="0 means no daily cap.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="mails a day",
                    ),
                ),
                (
                    "count_direct_mail",
                    models.BooleanField(
                        default=True,
                        help_text="The host counts it against the same hourly and daily limits. Switch this off only if the queue has a mail account of its own.",
                        verbose_name="count mail that the shop sends directly",
                    ),
                ),
                (
                    "max_attempts",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="How many times to try a mail that the server puts off.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="attempts",
                    ),
                ),
                (
                    "max_age_days",
                    models.PositiveSmallIntegerField(
                        default=7,
                        help_text="Mail that has waited longer is cancelled.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(60),
                        ],
                        verbose_name="days a mail may wait",
                    ),
                ),
                (
                    "mails_per_connection",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="Many hosts delay every mail after the tenth on one connection.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="mails a connection",
                    ),
                ),
                (
                    "keep_sent_days",
                    models.PositiveSmallIntegerField(
                        default=7,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3650),
                        ],
                        verbose_name="days to keep sent mail",
                    ),
                ),
                (
                    "keep_failed_days",
                    models.PositiveSmallIntegerField(
                        default=30,
                        help_text="And cancelled mail.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3650),
                        ],
                        verbose_name="days to keep failed mail",
                    ),
                ),
                (
                    "keep_log_days",
                    models.PositiveSmallIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3650),
                        ],
                        verbose_name="days to keep the log",
                    ),
                ),
                (
                    "supersede",
                    models.BooleanField(
                        default=True,
                        help_text="For example, when a completed order is set back before its mail has gone.",
                        verbose_name="cancel mail that is no longer true",
                    ),
                ),
                (
                    "coalesce",
                    models.BooleanField(
                        default=True,
                        help_text="Of waiting mails that say the same to the same people, send the newest.",
                        verbose_name="merge repeated mail",
                    ),
                ),
                (
                    "debug",
                    models.BooleanField(
                        default=False,
                        help_text="Write a line for every step.",
                        verbose_name="debug log",
                    ),
                ),
                ("caps_saved_at", models.DateTimeField(blank=True, editable=False, null=True)),
                ("server_accepted_at", models.DateTimeField(blank=True, editable=False, null=True)),
            ],
            options={
                "verbose_name": "settings",
                "verbose_name_plural": "settings",
                "default_permissions": ["view", "change"],
            },
        ),
        migrations.CreateModel(
            name="Shop",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "url",
                    models.CharField(
                        max_length=255,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\Ahttps?://[^\\s/]\\S*\\Z", flags=re.RegexFlag["IGNORECASE"]
                            )
                        ],
                        verbose_name="address",
                    ),
                ),
                (
                    "admin_url",
                    models.CharField(
                        blank=True,
                        max_length=255,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\Ahttps?://[^\\s/]\\S*\\Z", flags=re.RegexFlag["IGNORECASE"]
                            )
                        ],
                    ),
                ),
                ("site_token", models.CharField(blank=True, max_length=64)),
                (
                    "table_prefix",
                    models.CharField(
                        blank=True,
                        max_length=64,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A\\w+\\Z", flags=re.RegexFlag["ASCII"]
                            )
                        ],
                    ),
                ),
                ("hpos", models.BooleanField(default=False)),
                ("time_zone", models.CharField(blank=True, max_length=64)),
                ("from_address", models.CharField(blank=True, max_length=255)),
                ("plugin_version", models.CharField(blank=True, max_length=64)),
                ("php_version", models.CharField(blank=True, max_length=64)),
                ("wordpress_version", models.CharField(blank=True, max_length=64)),
                ("woocommerce_version", models.CharField(blank=True, max_length=64)),
                (
                    "synced_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="last heard from"),
                ),
                ("clock_skew_seconds", models.IntegerField(default=0)),
                ("outbox_waiting", models.PositiveIntegerField(blank=True, default=0)),
                ("outbox_refused", models.PositiveIntegerField(blank=True, default=0)),
                ("outbox_age_seconds", models.PositiveIntegerField(blank=True, default=0)),
                ("warnings", models.JSONField(blank=True, default=list)),
                ("stranger_url", models.CharField(blank=True, max_length=255)),
                ("stranger_at", models.DateTimeField(blank=True, null=True)),
                ("refusal", models.CharField(blank=True, max_length=20)),
                ("refused_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "verbose_name": "shop",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Stock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("product_id", models.BigIntegerField(unique=True)),
                (
                    "status",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "In stock"),
                            (2, "On backorder"),
                            (3, "Out of stock"),
                            (4, "Other"),
                        ]
                    ),
                ),
                (
                    "unconfirmed",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "In stock"),
                            (2, "On backorder"),
                            (3, "Out of stock"),
                            (4, "Other"),
                        ],
                        null=True,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hour", models.DateTimeField(unique=True)),
                ("sent", models.PositiveIntegerField(default=0)),
                ("failed", models.PositiveIntegerField(default=0)),
                ("cancelled", models.PositiveIntegerField(default=0)),
                ("sent_deleted", models.PositiveIntegerField(default=0)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.CharField(max_length=36, unique=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("sending", "Sending"),
                            ("sent", "Sent"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        max_length=9,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=20)),
                ("deleted_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("heartbeat_at", models.DateTimeField(null=True)),
                ("lease_token", models.CharField(blank=True, max_length=32)),
                ("lease_expires_at", models.DateTimeField(null=True)),
                ("woken_at", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="LedgerEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ended_at", models.DateTimeField()),
                ("recipients", models.PositiveIntegerField()),
                ("direct_uuid", models.CharField(max_length=36, null=True, unique=True)),
                ("own_total", models.BigIntegerField()),
                ("total", models.BigIntegerField()),
            ],
            options={
                "default_permissions": (),
                "indexes": [models.Index(fields=["ended_at", "total"], name="ledger_in_order")],
            },
        ),
        migrations.CreateModel(
            name="Mail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.CharField(max_length=36, unique=True, verbose_name="id")),
                ("kind", models.CharField(db_index=True, max_length=100, verbose_name="kind")),
                ("sender", models.CharField(max_length=254, verbose_name="sender")),
                ("subject", models.CharField(blank=True, max_length=255, verbose_name="subject")),
                ("size", models.PositiveIntegerField(verbose_name="size")),
                (
                    "order_id",
                    models.BigIntegerField(
                        blank=True, db_index=True, null=True, verbose_name="order"
                    ),
                ),
                ("announces", models.CharField(blank=True, max_length=100)),
                ("is_account", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("sending", "Sending"),
                            ("sent", "Sent"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="pending",
                        max_length=9,
                        verbose_name="state",
                    ),
                ),
                (
                    "priority",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Next"), (1, "High"), (2, "Normal"), (3, "Low")],
                        default=2,
                        verbose_name="priority",
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=20, verbose_name="reason")),
                ("reply", models.TextField(blank=True, verbose_name="server's reply")),
                ("recipient_count", models.PositiveSmallIntegerField()),
                ("unsent", models.PositiveSmallIntegerField()),
                ("attempts", models.PositiveSmallIntegerField(default=0, verbose_name="attempts")),
                (
                    "doubts",
                    models.PositiveSmallIntegerField(default=0, verbose_name="times in doubt"),
                ),
                (
                    "suspicion",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "None"), (1, "Some"), (2, "Proved")], default=0
                    ),
                ),
                ("forced", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("queued_at", models.DateTimeField(db_index=True, verbose_name="queued")),
                ("waiting_since", models.DateTimeField()),
                ("not_before", models.DateTimeField()),
                (
                    "finished_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="finished"),
                ),
                ("claim_token", models.CharField(blank=True, max_length=16)),
                ("claim_size", models.PositiveSmallIntegerField(default=0)),
                ("claim_expires_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "verbose_name": "mail",
                "verbose_name_plural": "mails",
                "permissions": [
                    ("operate_queue", "Can retry, cancel, pause and resume"),
                    ("read_body", "Can read the bodies of mails"),
                    ("erase_person", "Can erase a person's data"),
                ],
                "default_permissions": ["view"],
                "indexes": [
                    models.Index(
                        fields=["state", "priority", "id", "not_before", "unsent"],
                        name="mail_in_line",
                    ),
                    models.Index(fields=["finished_at", "waiting_since"], name="mail_by_age"),
                ],
            },
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(verbose_name="time")),
                ("code", models.CharField(max_length=40)),
                ("values", models.JSONField(default=dict)),
                ("reply", models.TextField(blank=True, verbose_name="server's reply")),
                ("actor", models.CharField(blank=True, max_length=150, verbose_name="by")),
                (
                    "level",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (10, "Debug"),
                            (20, "Information"),
                            (30, "Warning"),
                            (40, "Error"),
                        ],
                        db_index=True,
                        verbose_name="level",
                    ),
                ),
                (
                    "mail",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="mailqueue.mail",
                        verbose_name="mail",
                    ),
                ),
            ],
            options={
                "verbose_name": "log entry",
                "verbose_name_plural": "log",
                "default_permissions": ["view", "delete"],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(verbose_name="time")),
                ("code", models.CharField(max_length=40)),
                ("values", models.JSONField(default=dict)),
                ("reply", models.TextField(blank=True, verbose_name="server's reply")),
                ("actor", models.CharField(blank=True, max_length=150, verbose_name="by")),
                (
                    "mail",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="mailqueue.mail",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="BodyChunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.BinaryField()),
                (
                    "mail",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="mailqueue.mail",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Recipient",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "address",
                    models.CharField(db_index=True, max_length=254, verbose_name="recipient"),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("sending", "Sending"),
                            ("sent", "Sent"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="pending",
                        max_length=9,
                        verbose_name="state",
                    ),
                ),
                ("reply", models.TextField(blank=True, verbose_name="server's reply")),
                (
                    "mail",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="recipients",
                        to="mailqueue.mail",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="StockEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("product_id", models.BigIntegerField(db_index=True, verbose_name="product")),
                (
                    "old",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "In stock"),
                            (2, "On backorder"),
                            (3, "Out of stock"),
                            (4, "Other"),
                        ],
                        verbose_name="was",
                    ),
                ),
                (
                    "new",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "In stock"),
                            (2, "On backorder"),
                            (3, "Out of stock"),
                            (4, "Other"),
                        ],
                        verbose_name="became",
                    ),
                ),
                ("moved_after", models.DateTimeField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("claimed", "With the shop"),
                            ("delivered", "Handed over"),
                            ("failed", "Failed"),
                            ("cancelled", "Not handed over"),
                        ],
                        db_index=True,
                        default="pending",
                        max_length=9,
                        verbose_name="state",
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=20, verbose_name="reason")),
                ("error", models.TextField(blank=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0, verbose_name="attempts")),
                ("recorded_at", models.DateTimeField(verbose_name="recorded")),
                ("waiting_since", models.DateTimeField()),
                ("not_before", models.DateTimeField()),
                ("claim_token", models.CharField(blank=True, max_length=32)),
                (
                    "finished_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="finished"),
                ),
                (
                    "notifier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        to="mailqueue.notifier",
                        verbose_name="notifier",
                    ),
                ),
            ],
            options={
                "verbose_name": "stock change",
                "verbose_name_plural": "stock changes",
                "default_permissions": ["view"],
            },
        ),
    ]
