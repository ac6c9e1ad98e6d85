"""Adds sending accounts, bounces, search and the record of a server's answers."""

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mailqueue", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(editable=False, max_length=32, unique=True)),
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
                ("slot_at", models.DateTimeField(editable=False, null=True)),
                ("slot_size", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("claimed", models.PositiveIntegerField(default=0, editable=False)),
                ("own_total", models.BigIntegerField(default=0, editable=False)),
                ("total", models.BigIntegerField(default=0, editable=False)),
                ("ledger_ends_at", models.DateTimeField(editable=False, null=True)),
                (
                    "hold_reason",
                    models.CharField(
                        blank=True,
                        choices=[("throttle", "Throttle"), ("transport", "Transport")],
                        editable=False,
                        max_length=9,
                    ),
                ),
                ("hold_since", models.DateTimeField(editable=False, null=True)),
                ("hold_until", models.DateTimeField(editable=False, null=True)),
                ("hold_reply", models.TextField(blank=True, editable=False)),
                ("advised_window", models.CharField(blank=True, editable=False, max_length=6)),
                ("advised_cap", models.PositiveIntegerField(editable=False, null=True)),
                ("day_resets_at", models.TimeField(editable=False, null=True)),
                ("day_zone", models.CharField(blank=True, editable=False, max_length=64)),
                ("max_connections", models.PositiveSmallIntegerField(default=8, editable=False)),
                ("quiet_hours", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("senders", models.JSONField(default=list, editable=False)),
                ("tested_domains", models.JSONField(default=list, editable=False)),
                (
                    "use",
                    models.CharField(
                        choices=[
                            ("main", "Main"),
                            ("backup", "Backup"),
                            ("overflow", "Overflow"),
                            ("routed", "Routed"),
                        ],
                        default="main",
                        editable=False,
                        max_length=8,
                    ),
                ),
                (
                    "client_id",
                    models.CharField(
                        blank=True, editable=False, max_length=255, verbose_name="client ID"
                    ),
                ),
                ("grant", models.TextField(blank=True, editable=False)),
                ("grant_fault", models.CharField(blank=True, editable=False, max_length=40)),
                ("grant_reply", models.TextField(blank=True, editable=False)),
                (
                    "host",
                    models.CharField(
                        blank=True, editable=False, max_length=253, verbose_name="server"
                    ),
                ),
                (
                    "login",
                    models.CharField(
                        choices=[
                            ("password", "Password"),
                            ("microsoft", "Microsoft 365 (OAuth)"),
                            ("google", "Google (OAuth)"),
                        ],
                        default="password",
                        editable=False,
                        max_length=9,
                        verbose_name="log in with",
                    ),
                ),
                (
                    "port",
                    models.PositiveIntegerField(editable=False, null=True, verbose_name="port"),
                ),
                ("refreshing_until", models.DateTimeField(editable=False, null=True)),
                ("secret", models.TextField(blank=True, editable=False)),
                (
                    "security",
                    models.CharField(
                        choices=[
                            ("starttls", "STARTTLS, usually on port 587"),
                            ("tls", "SSL/TLS, usually on port 465"),
                            ("none", "None required, usually on port 25"),
                        ],
                        default="starttls",
                        editable=False,
                        max_length=8,
                        verbose_name="encryption",
                    ),
                ),
                (
                    "tenant",
                    models.CharField(
                        blank=True, editable=False, max_length=255, verbose_name="tenant ID"
                    ),
                ),
                (
                    "user",
                    models.CharField(
                        blank=True, editable=False, max_length=255, verbose_name="user name"
                    ),
                ),
                ("accepted_at", models.DateTimeField(editable=False, null=True)),
                ("advised_at", models.DateTimeField(editable=False, null=True)),
                ("connection_refused_at", models.DateTimeField(editable=False, null=True)),
                ("connections_allowed", models.PositiveIntegerField(default=0, editable=False)),
                ("cycle_sent", models.PositiveIntegerField(default=0, editable=False)),
                ("cycle_since", models.DateTimeField(editable=False, null=True)),
                ("hold_cause", models.CharField(blank=True, editable=False, max_length=40)),
                ("hold_login", models.CharField(blank=True, editable=False, max_length=40)),
                ("last_cycle_sent", models.PositiveIntegerField(default=0, editable=False)),
                ("no_login_since", models.DateTimeField(editable=False, null=True)),
                ("no_session_since", models.DateTimeField(editable=False, null=True)),
                ("patience", models.PositiveIntegerField(default=1, editable=False)),
                ("refused_at", models.DateTimeField(editable=False, null=True)),
                (
                    "refused_stage",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "Connect"),
                            (2, "Tls"),
                            (3, "Auth"),
                            (4, "Mail"),
                            (5, "Rcpt"),
                            (6, "Data"),
                            (7, "End"),
                        ],
                        editable=False,
                        null=True,
                    ),
                ),
                ("relented_at", models.DateTimeField(editable=False, null=True)),
                ("relented_code", models.PositiveIntegerField(default=0, editable=False)),
                ("slowed_seconds", models.FloatField(editable=False, null=True)),
                ("streak", models.PositiveIntegerField(default=0, editable=False)),
                ("slowest_seconds", models.FloatField(default=0, editable=False)),
                ("control_doubted_at", models.DateTimeField(editable=False, null=True)),
                ("relayed_at", models.DateTimeField(editable=False, null=True)),
                ("blamed_by_control", models.PositiveIntegerField(default=0, editable=False)),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="QueueState",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("paused_at", models.DateTimeField(null=True)),
                ("last_attempt_at", models.DateTimeField(null=True)),
                ("restored_through", models.DateTimeField(null=True)),
                ("boots", models.JSONField(default=list)),
                ("clock_gained_seconds", models.FloatField(default=0)),
                ("clock_stepped_at", models.DateTimeField(null=True)),
                ("clock_steps", models.PositiveIntegerField(default=0)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RemoveIndex(
            model_name="ledgerentry",
            name="ledger_in_order",
        ),
        migrations.RenameField(
            model_name="mail",
            old_name="is_account",
            new_name="has_login_link",
        ),
        migrations.AddField(
            model_name="alert",
            name="text",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="mail",
            name="message_id",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AlterField(
            model_name="alert",
            name="code",
            field=models.CharField(max_length=64, unique=True),
        ),
        migrations.AlterField(
            model_name="shop",
            name="admin_url",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AlterField(
            model_name="shop",
            name="table_prefix",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="shop",
            name="url",
            field=models.CharField(max_length=255, verbose_name="address"),
        ),
        migrations.AddField(
            model_name="ledgerentry",
            name="account",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                default=1,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="ledger",
                to="mailqueue.account",
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="mail",
            name="account",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                to="mailqueue.account",
            ),
        ),
        migrations.AddIndex(
            model_name="ledgerentry",
            index=models.Index(fields=["account", "ended_at", "total"], name="ledger_by_time"),
        ),
        migrations.RenameModel(
            old_name="Event",
            new_name="TimelineEntry",
        ),
        migrations.AddField(
            model_name="kind",
            name="account",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                to="mailqueue.account",
                verbose_name="account",
            ),
        ),
        migrations.CreateModel(
            name="Customer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "mail",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="mailqueue.mail"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=254)),
                ("email", models.CharField(blank=True, max_length=254)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="DeadAddress",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.CharField(db_index=True, max_length=254)),
                ("until", models.DateTimeField(db_index=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Mailbox",
            fields=[
                (
                    "account",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="mailqueue.account",
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
                ("location", models.TextField(blank=True)),
                ("uid_validity", models.BigIntegerField(default=0)),
                ("last_uid", models.BigIntegerField(default=0)),
                ("read_at", models.DateTimeField(null=True)),
                ("next_read_at", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("error", models.CharField(blank=True, max_length=40)),
                ("reply", models.TextField(blank=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="UsedConfirmation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.CharField(max_length=32, unique=True)),
                ("at", models.DateTimeField(db_index=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="WordBlock",
            fields=[
                ("start", models.BigIntegerField(primary_key=True, serialize=False)),
                ("words", models.BinaryField(default=b"")),
                ("numbers", models.BinaryField(default=b"")),
                ("replies", models.BinaryField(default=b"")),
                ("clues", models.BinaryField(default=b"")),
                ("has_clues", models.BooleanField(default=False)),
                ("stale_at", models.DateTimeField(db_index=True, null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="WordIndex",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("checked_at", models.DateTimeField(null=True)),
                ("last_mail", models.BigIntegerField(default=0)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="SeenReport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                (
                    "mail",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mailqueue.mail",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="kind",
            name="handling",
            field=models.CharField(
                choices=[("queue", "Queue"), ("bursts", "Queue bursts"), ("direct", "Direct")],
                default="bursts",
                max_length=6,
                verbose_name="handling",
            ),
        ),
        migrations.AddField(
            model_name="shop",
            name="direct_failures",
            field=models.PositiveIntegerField(blank=True, default=0),
        ),
        migrations.AddField(
            model_name="alert",
            name="had_mail",
            field=models.BooleanField(default=False),
        ),
        migrations.RemoveIndex(
            model_name="mail",
            name="mail_in_line",
        ),
        migrations.RemoveField(
            model_name="mail",
            name="suspicion",
        ),
        migrations.AddField(
            model_name="mail",
            name="crashes",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="mail",
            name="from_domain",
            field=models.CharField(blank=True, max_length=254),
        ),
        migrations.AddField(
            model_name="mail",
            name="refused_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="mail",
            name="refused_stage",
            field=models.PositiveSmallIntegerField(
                blank=True,
                choices=[
                    (1, "Connect"),
                    (2, "Tls"),
                    (3, "Auth"),
                    (4, "Mail"),
                    (5, "Rcpt"),
                    (6, "Data"),
                    (7, "End"),
                ],
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="mail",
            name="suspected",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="mail",
            name="unexplained_since",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="shop",
            name="erasures",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="tally",
            name="cancelled_undone",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="tally",
            name="failed_undone",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="tally",
            name="sent_undone",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="ErasureRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.CharField(max_length=254)),
                ("last_mail", models.BigIntegerField()),
                ("actor", models.CharField(max_length=150)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ReportedStatus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=40, unique=True)),
                ("status", models.CharField(max_length=64)),
                ("reported_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="timelineentry",
                    name="mail",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="timeline",
                        to="mailqueue.mail",
                    ),
                ),
            ],
        ),
    ]
