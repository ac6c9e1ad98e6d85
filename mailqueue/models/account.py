"""A sending account: which mail it takes, its caps, and its place in the pace."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from mailqueue.limits import MAX_ACCOUNT_NAME_LENGTH
from mailqueue.models.connection import Connection
from mailqueue.models.kind import Priority
from mailqueue.models.settings import between
from mailqueue.models.track_record import TrackRecord
from mailqueue.models.window import MINUTE, WINDOWS, Window

# Of the hour and day caps, in per cent. The rest is kept for mail that somebody is waiting for.
SHARES: dict[int, int] = {Priority.NORMAL: 90, Priority.LOW: 80}
# A sender that is later than this for its slot was idle, not busy, and has no time to make up.
IDLE_AFTER = timedelta(seconds=1)
# A busy one makes up for one slot, or for this long where slots are closer than its transactions.
CATCH_UP = timedelta(milliseconds=100)
# A connection may have been refused only for the moment. If it was at the login, more than three
# tries an hour would get the machine banned.
FEWER_CONNECTIONS_FOR = timedelta(minutes=21)


class Use(models.TextChoices):
    MAIN = "main", pgettext_lazy("account", "Main")
    BACKUP = "backup", pgettext_lazy("account", "Backup")
    OVERFLOW = "overflow", pgettext_lazy("account", "Overflow")
    ROUTED = "routed", pgettext_lazy("account", "Routed")


class Account(Connection, TrackRecord):
    """Change one only as `QueueState.locked()` gives it, which saves it."""

    MAIN = "main"
    CAPS = ("per_minute", "per_hour", "per_day")

    name = models.SlugField(max_length=MAX_ACCOUNT_NAME_LENGTH, unique=True, editable=False)
    use = models.CharField(max_length=8, choices=Use, default=Use.MAIN, editable=False)
    # Mail from these addresses, in lower case, is routed to it.
    senders = models.JSONField(default=list, editable=False)
    # The From domains, in lower case, for which it has accepted a test mail.
    tested_domains = models.JSONField(default=list, editable=False)
    # If set, the day cap counts from this time of day in `day_zone`, and does not slide.
    day_resets_at = models.TimeField(null=True, editable=False)
    day_zone = models.CharField(max_length=64, blank=True, editable=False)
    max_connections = models.PositiveSmallIntegerField(default=8, editable=False)
    # After saying that the account is over its limit, the host is left alone for this long.
    quiet_hours = models.PositiveSmallIntegerField(default=0, editable=False)

    per_minute = models.PositiveIntegerField(
        _("mails a minute"),
        default=5,
        validators=between(1, 1_000_000),
        help_text=_("Each recipient counts as one mail, as it does at the host."),
    )
    per_hour = models.PositiveIntegerField(
        _("mails an hour"),
        default=0,
        validators=between(0, 1_000_000_000),
        help_text=_("0 means no hourly cap."),
    )
    per_day = models.PositiveIntegerField(
        _("mails a day"),
        default=0,
        validators=between(0, 1_000_000_000),
        help_text=_("0 means no daily cap."),
    )
    count_direct_mail = models.BooleanField(
        _("count mail that the shop sends directly"),
        default=True,
        help_text=_(
            "The host counts it against the same hourly and daily limits."
            " Switch this off only if the queue has a mail account of its own."
        ),
    )
    mails_per_connection = models.PositiveSmallIntegerField(
        _("mails a connection"),
        default=10,
        validators=between(1, 10_000),
        help_text=_("Many hosts delay every mail after the tenth on one connection."),
    )

    # The last slot given out, and the recipients that it covered.
    slot_at = models.DateTimeField(null=True, editable=False)
    slot_size = models.PositiveSmallIntegerField(default=0, editable=False)
    # The recipients of all open claims.
    claimed = models.PositiveIntegerField(default=0, editable=False)

    # The ledger's last totals and time. They are kept here so that pruning it loses nothing.
    own_total = models.BigIntegerField(default=0, editable=False)
    total = models.BigIntegerField(default=0, editable=False)
    ledger_ends_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["id"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @property
    def is_spare(self) -> bool:
        return self.use in {Use.BACKUP, Use.OVERFLOW}

    def window(self, name: str, priority: int = Priority.HIGH) -> Window:
        """The cap as it applies to mail of this priority."""
        cap = getattr(self, f"per_{name}")
        if name == "minute":
            # The shop reports its own mail up to a minute late, too late for this cap.
            return Window(name, cap, with_direct=False)
        share = cap and max(1, cap * SHARES.get(priority, 100) // 100)
        if name == "day" and self.day_resets_at is not None:
            zone = ZoneInfo(self.day_zone) if self.day_zone else UTC
            return Window(
                name, share, self.count_direct_mail, self.day_resets_at.replace(tzinfo=zone)
            )
        return Window(name, share, self.count_direct_mail)

    def windows(self, priority: int = Priority.HIGH) -> list[Window]:
        """The caps that are switched on, shortest first."""
        return [window for name in WINDOWS if (window := self.window(name, priority)).cap]

    def total_for(self, window: Window) -> int:
        return self.total if window.with_direct else self.own_total

    @property
    def interval(self) -> timedelta:
        """Between two recipients: by the cap, or longer while the server takes fewer."""
        # A hold has waits of its own.
        slowed = 0 if self.hold_since else self.slowed_seconds or 0
        return max(MINUTE / self.per_minute, timedelta(seconds=slowed))

    def next_slot(self, now: datetime) -> datetime:
        if self.slot_at is None:
            return now - MINUTE
        return self.slot_at + self.interval * min(self.slot_size, self.per_minute)

    def take_slot(self, now: datetime, size: int) -> None:
        """Count from the slot rather than from now, so that a late start costs no throughput."""
        slot = self.next_slot(now)
        earliest = now - max(self.interval, CATCH_UP)
        self.slot_at = now if now - slot > IDLE_AFTER else max(slot, earliest)
        self.slot_size = size

    def connects_like(self, other: "Account | None") -> bool:
        return bool(other and (self.destination, self.secret) == (other.destination, other.secret))

    def most_connections(self, now: datetime) -> int:
        refused_at = self.connection_refused_at
        if refused_at and now - refused_at < FEWER_CONNECTIONS_FOR:
            return min(self.max_connections, self.connections_allowed)
        return self.max_connections
