"""The shop that this service serves, as its last sync described it."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from mailqueue.models.singleton import Singleton

# Requests are refused at five minutes, so this leaves time to act.
SKEW_WARNING_SECONDS = 60
# A call that was turned away means nothing until the shop itself has been silent for this long.
SILENT_AFTER = timedelta(minutes=5)

# These become links, and the prefix becomes part of SQL.
web_address = RegexValidator(r"\Ahttps?://[^\s/]\S*\Z", flags=re.IGNORECASE)
sql_word = RegexValidator(r"\A\w+\Z", flags=re.ASCII)

WARNINGS = {
    "unreachable": _(
        "The shop cannot hand its mail over. Its wp-admin shows the error, under "
        "Tools → Mail queue."
    ),
    "signature": _(
        "Requests are arriving with a wrong secret. MAILQUEUE_SECRET in the shop's wp-config.php "
        "must be this service's webhook secret."
    ),
    "timestamp": _(
        "The clocks of the shop and the service differ, and at five minutes the shop's mail is "
        "refused. Turn on time synchronisation (NTP) on both servers."
    ),
    "outbox_growing": _(
        "Mail is piling up in the shop's outbox (waiting: %(waiting)s). Its wp-admin shows why, "
        "under Tools → Mail queue."
    ),
    "refused": _(
        "The service, or a proxy before it, refused some of the shop's mail (mails: %(refused)s). "
        "Send it directly, try it again or discard it in wp-admin, under Tools → Mail queue."
    ),
    "cron": _(
        "The shop's scheduled tasks are not running, so order notes and retries are late. Have "
        "the system's cron call wp-cron.php every minute."
    ),
    "no_woocommerce": _("WooCommerce is not active in the shop, so there is no mail to queue."),
    "deferred": _(
        "WooCommerce's Deferred emails are on, so mail reaches the queue late. Turn them off "
        "under WooCommerce → Settings → Advanced → Features."
    ),
    "bypassed": _(
        "In the last day a plugin in the shop sent mail around the queue, so that mail was not "
        "capped. Switch the shop's mail plugin to an SMTP connection."
    ),
    "not_stored": _(
        "In the last day the shop could not store some mail in its outbox and sent it directly. "
        "Look in its PHP error log."
    ),
    "too_large": _(
        "In the last day some mail was too large for the queue or for PHP's memory limit, and "
        "the shop sent it directly. Make its attachments smaller."
    ),
    "moved": _(
        "A site at %(stranger)s is calling in place of the paired shop, and its mail is not "
        "queued. If the shop has moved there, run: mailqueue pair %(stranger)s"
    ),
}


def site_key(url: str) -> str:
    """Turning on https or adding www does not make another shop."""
    return re.sub(r"\Ahttps?://(www\.)?", "", url.lower()).rstrip("/")


class Shop(Singleton):
    # The WordPress option that holds `site_token`.
    TOKEN_OPTION = "mailqueue_site_token"

    url = models.CharField(_("address"), max_length=255, validators=[web_address])
    admin_url = models.CharField(max_length=255, blank=True, validators=[web_address])
    site_token = models.CharField(max_length=64, blank=True)
    table_prefix = models.CharField(max_length=64, blank=True, validators=[sql_word])
    hpos = models.BooleanField(default=False)
    time_zone = models.CharField(max_length=64, blank=True)
    from_address = models.CharField(max_length=255, blank=True)

    plugin_version = models.CharField(max_length=64, blank=True)
    php_version = models.CharField(max_length=64, blank=True)
    wordpress_version = models.CharField(max_length=64, blank=True)
    woocommerce_version = models.CharField(max_length=64, blank=True)

    synced_at = models.DateTimeField(_("last heard from"), null=True, blank=True)
    # Above zero, the shop's clock is ahead.
    clock_skew_seconds = models.IntegerField(default=0)
    outbox_waiting = models.PositiveIntegerField(default=0, blank=True)
    outbox_refused = models.PositiveIntegerField(default=0, blank=True)
    outbox_age_seconds = models.PositiveIntegerField(default=0, blank=True)
    warnings = models.JSONField(default=list, blank=True)

    # The last site that called with the right secret from another address.
    stranger_url = models.CharField(max_length=255, blank=True)
    stranger_at = models.DateTimeField(null=True, blank=True)
    # The last request refused for its "signature" or its "timestamp", whoever sent it.
    refusal = models.CharField(max_length=20, blank=True)
    refused_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = _("shop")
        default_permissions = ()

    def is_at(self, url: str) -> bool:
        return site_key(url) == site_key(self.url)

    @property
    def tzinfo(self) -> tzinfo:
        """WordPress gives either a zone's name or an offset such as +05:30."""
        try:
            if self.time_zone.startswith(("+", "-")):
                return datetime.strptime(self.time_zone, "%z").tzinfo or UTC
            return ZoneInfo(self.time_zone)
        except (OSError, ValueError, ZoneInfoNotFoundError):
            return UTC

    def order_url(self, order_id: int) -> str:
        """The order's page in wp-admin; empty before the first sync."""
        page = "admin.php?page=wc-orders&id=" if self.hpos else "post.php?post="
        return self.admin_url and f"{self.admin_url.rstrip('/')}/{page}{order_id}&action=edit"

    def was_silent_at(self, moment: datetime | None) -> bool:
        if moment is None:
            return False
        return self.synced_at is None or moment - self.synced_at > SILENT_AFTER

    def warning_codes(self) -> list[str]:
        """The shop's own warnings, and those that only the service can see."""
        found = set(self.warnings)
        if abs(self.clock_skew_seconds) > SKEW_WARNING_SECONDS:
            found.add("timestamp")
        if self.was_silent_at(self.stranger_at):
            found.add("moved")
        if self.was_silent_at(self.refused_at):
            found.add(self.refusal)
        return [code for code in WARNINGS if code in found]

    def warning_texts(self) -> list[str]:
        """Plain text, to be escaped like any other."""
        values = {
            "waiting": self.outbox_waiting,
            "refused": self.outbox_refused,
            "stranger": self.stranger_url,
        }
        return [str(WARNINGS[code]) % values for code in self.warning_codes()]
