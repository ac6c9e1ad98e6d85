"""The gate's row, whose lock orders every change of the queue, and its ledger."""

from django.db import models

from mailqueue.models.singleton import Lockable


class HoldReason(models.TextChoices):
    PAUSED = "paused"
    THROTTLE = "throttle"
    TRANSPORT = "transport"


class Gate(Lockable):
    # The last slot given out, and the recipients that it covered.
    slot_at = models.DateTimeField(null=True)
    slot_size = models.PositiveSmallIntegerField(default=0)

    # The recipients of all open claims.
    claimed = models.PositiveIntegerField(default=0)

    # Where the ledger ends. Kept here, so that pruning it loses nothing.
    own_total = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    ledger_ends_at = models.DateTimeField(null=True)
    last_attempt_at = models.DateTimeField(null=True)

    paused_at = models.DateTimeField(null=True)
    # After a restore: waiting mail from before this time may have been sent already.
    restored_through = models.DateTimeField(null=True)

    # The server's hold. It lasts past `hold_until`, when a probe may go, until a mail passes.
    hold_reason = models.CharField(max_length=9, choices=HoldReason, blank=True)
    hold_since = models.DateTimeField(null=True)
    hold_until = models.DateTimeField(null=True)
    hold_reply = models.TextField(blank=True)
    hold_strikes = models.PositiveIntegerField(default=0)
    # Mails refused since the last one passed, whose fault that may or may not be.
    suspects = models.JSONField(default=list)

    # After a throttle: the pace to come back at, and the cap that would have fitted.
    slowed_per_minute = models.PositiveIntegerField(null=True)
    slowed_at = models.DateTimeField(null=True)
    advised_window = models.CharField(max_length=6, blank=True)
    advised_cap = models.PositiveIntegerField(null=True)

    class Meta:
        default_permissions = ()

    @property
    def suspect_keys(self) -> list[int]:
        return [suspect["mail"] for suspect in self.suspects]


class LedgerEntry(models.Model):
    """One attempt, or one mail that the shop sent directly. It names nobody."""

    ended_at = models.DateTimeField()
    recipients = models.PositiveIntegerField()
    direct_uuid = models.CharField(max_length=36, null=True, unique=True)  # noqa: DJ001
    # Running totals through this entry, in order of time: without and with direct mail.
    own_total = models.BigIntegerField()
    total = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["ended_at", "total"], name="ledger_in_order")]

    def __str__(self) -> str:
        return f"{self.recipients} at {self.ended_at}"

    @property
    def own_total_before(self) -> int:
        return self.own_total - (0 if self.direct_uuid else self.recipients)

    @property
    def total_before(self) -> int:
        return self.total - self.recipients
