"""Problems of the shop: those that its plugin reports, and those that only the service can see."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.utils.translation import gettext_lazy as _

from mailqueue import version
from mailqueue.monitoring.problems.problem import Problem, notice, warning
from mailqueue.monitoring.status import Status
from mailqueue.shop import cron

SILENT_AFTER = timedelta(minutes=15)

SILENT = warning(
    "silent_shop",
    _("The shop has stopped calling the queue."),
    _("Check that it is up and that its cron runs."),
)
LET_CRON_THROUGH = _(
    "The service's call to its wp-cron.php fails too, and the service's log says how. Check that"
    " the shop is up, and that no redirect, password or firewall is in the way."
)
OLD_PLUGIN = notice(
    "old_plugin",
    _("The shop's plugin (%(plugin)s) is older than the service (%(service)s)."),
    _("Download it from the settings page, and unpack it over the old one."),
)
LOOK_IN_WP_ADMIN = _("Its wp-admin shows why, under Tools → Mail queue.")
# Those that `Shop.warning_codes` can name.
WARNINGS = [
    warning("unreachable", _("The shop cannot hand its mail over."), LOOK_IN_WP_ADMIN),
    warning(
        "outbox_growing",
        _("Mail is piling up in the shop's outbox (waiting: %(waiting)s)."),
        LOOK_IN_WP_ADMIN,
    ),
    warning(
        "refused",
        _("The service or a proxy refused mail from the shop (mails: %(refused)s)."),
        LOOK_IN_WP_ADMIN,
    ),
    warning(
        "signature",
        _("Requests are arriving with a wrong secret."),
        _("MAILQUEUE_SECRET in the shop's wp-config.php must be this service's webhook secret."),
    ),
    warning(
        "timestamp",
        _("The clocks of the shop and the service differ; at five minutes, mail is refused."),
        _("Turn on time synchronisation (NTP) on both servers."),
    ),
    warning(
        "cron",
        _("The shop's scheduled tasks are not running, so order notes and retries are late."),
        _("Have the system's cron call wp-cron.php every minute."),
    ),
    warning(
        "bypassed",
        _("In the last day a plugin in the shop sent mail around the queue, with no cap."),
        _("Switch the shop's mail plugin to an SMTP connection."),
    ),
    warning(
        "not_stored",
        _("In the last day the shop could not store some mail in its outbox and sent it directly."),
        _("Look in its PHP error log."),
    ),
    warning(
        "too_large",
        _("In the last day the shop sent mail directly that was too large to queue."),
        _("Make its attachments smaller."),
    ),
    warning(
        "moved",
        _("A site at %(stranger)s is calling in place of the paired shop; its mail is not queued."),
        _("If the shop has moved there, run: mailqueue pair %(stranger)s"),
    ),
    warning(
        "direct_failed",
        _("In the last day some mail that the shop sent itself failed (mails: %(failed)s)."),
        LOOK_IN_WP_ADMIN,
    ),
    warning(
        "service_reset",
        _("The shop was using the queue, but the service has lost its settings."),
        _("Set it up again, and keep its data on a disk that outlives a redeploy."),
    ),
    notice(
        "deferred",
        _("WooCommerce's Deferred emails are on, so mail reaches the queue late."),
        _("Turn them off under WooCommerce → Settings → Advanced → Features."),
    ),
]


def find(status: Status) -> Iterator[Problem]:
    shop = status.shop
    if shop.synced_at and status.now - shop.synced_at > SILENT_AFTER:
        yield replace(SILENT, remedy=LET_CRON_THROUGH) if cron.FAILING.value() else SILENT
    codes = shop.warning_codes()
    values: dict[str, Any] = {
        "waiting": shop.outbox_waiting,
        "refused": shop.outbox_refused,
        "failed": shop.direct_failures,
        "stranger": shop.stranger_url,
    }
    yield from (known.about(**values) for known in WARNINGS if known.code in codes)
    if shop.plugin_version and version.is_older(shop.plugin_version):
        yield OLD_PLUGIN.about(plugin=shop.plugin_version, service=version.current())
