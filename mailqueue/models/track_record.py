"""The part of an account that says how its mail server has been answering."""

from datetime import datetime, timedelta

from django.db import models

from mailqueue.models.stage import Stage

REMEMBERED_FOR = timedelta(hours=25)
ADVICE_LIFE = timedelta(days=7)


class HoldReason(models.TextChoices):
    THROTTLE = "throttle"
    TRANSPORT = "transport"


def moment() -> models.DateTimeField:
    return models.DateTimeField(null=True, editable=False)


def count(default: int = 0) -> models.PositiveIntegerField:
    return models.PositiveIntegerField(default=default, editable=False)


def is_within(length: timedelta, then: datetime | None, now: datetime) -> bool:
    return bool(then and now - then < length)


class TrackRecord(models.Model):
    # When the last mail that it accepted set out.
    accepted_at = moment()
    # Likewise, for an address outside the shop's own domain.
    relayed_at = moment()
    # Refusals since then that only a control blamed on their mail, and when those grew too many.
    blamed_by_control = count()
    control_doubted_at = moment()
    # The last refusal that no other address contradicted.
    refused_at = moment()
    # Refusals in a row that nothing explains, and their furthest stage.
    streak = count()
    refused_stage = models.PositiveSmallIntegerField(choices=Stage, null=True, editable=False)
    # The streak at which a control is asked. It grows while the account proves to be working.
    patience = count(1)
    # The server refused a mail with this code, and took the same mail later.
    relented_code = count()
    relented_at = moment()

    # A hold lasts until the server agrees at `refused_stage`. At `hold_until` a probe may go.
    hold_reason = models.CharField(max_length=9, choices=HoldReason, blank=True, editable=False)
    hold_cause = models.CharField(max_length=40, blank=True, editable=False)
    hold_reply = models.TextField(blank=True, editable=False)
    hold_since = moment()
    hold_until = moment()
    # Since when the hold's probes have not got as far as naming a mail, and when a login was
    # first refused in that time.
    no_session_since = moment()
    no_login_since = moment()
    # A keyed hash of EMAIL_URL as it was then, so that a mended one is tried at once.
    hold_login = models.CharField(max_length=40, blank=True, editable=False)

    # A cycle runs from the end of one hold to the end of the next, while mail is waiting.
    cycle_since = moment()
    cycle_sent = count()
    last_cycle_sent = count()
    # Once two cycles have met the same ceiling: seconds between mails, and a cap that would fit.
    slowed_seconds = models.FloatField(null=True, editable=False)
    slowest_seconds = models.FloatField(default=0, editable=False)
    advised_window = models.CharField(max_length=6, blank=True, editable=False)
    advised_cap = models.PositiveIntegerField(null=True, editable=False)
    advised_at = moment()

    # The server refused a connection beyond this many.
    connections_allowed = count()
    connection_refused_at = moment()

    class Meta:
        abstract = True

    @property
    def fails_before_mail(self) -> bool:
        """The hold is for the connection or the login, so a new session is probe enough."""
        return bool(self.hold_since) and self.no_session_since == self.hold_since

    @property
    def may_double_mail(self) -> bool:
        """It is held for hanging up after the body, so any probe may be one more duplicate."""
        return self.hold_cause == "cut_off" and self.refused_stage == Stage.END

    @property
    def is_being_refused(self) -> bool:
        """Its last attempt was refused, and nothing has shown yet that it works."""
        return bool(self.streak or self.hold_since)

    def has_accepted_since(self, then: datetime | None, *, relayed: bool = False) -> bool:
        accepted_at = self.relayed_at if relayed else self.accepted_at
        return bool(then and accepted_at and accepted_at > then)

    def has_relented(self, code: int, now: datetime) -> bool:
        return is_within(REMEMBERED_FOR, self.relented_at, now) and code == self.relented_code

    def has_doubted_control(self, now: datetime) -> bool:
        return is_within(REMEMBERED_FOR, self.control_doubted_at, now)

    def has_advice(self, now: datetime) -> bool:
        return is_within(ADVICE_LIFE, self.advised_at, now)

    def clear_hold(self) -> None:
        self.hold_reason = self.hold_cause = self.hold_reply = self.hold_login = ""
        self.hold_since = self.hold_until = self.no_session_since = self.no_login_since = None

    def forget_cycles(self) -> None:
        self.cycle_since = self.slowed_seconds = None
        self.cycle_sent = self.last_cycle_sent = 0

    def forget_throttle(self) -> None:
        self.forget_cycles()
        self.advised_at = None
