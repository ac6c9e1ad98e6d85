"""A mail, its recipients and its body, and what is left of it once deleted."""

import zlib
from datetime import UTC, datetime, timedelta
from functools import reduce
from operator import or_
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from mailqueue import addresses, limits, texts
from mailqueue.models.account import Account
from mailqueue.models.kind import Kind, Priority
from mailqueue.models.stage import Stage


class State(models.TextChoices):
    PENDING = "pending", pgettext_lazy("state", "Waiting")
    SENDING = "sending", pgettext_lazy("state", "Sending")
    SENT = "sent", pgettext_lazy("state", "Sent")
    FAILED = "failed", pgettext_lazy("state", "Failed")
    CANCELLED = "cancelled", pgettext_lazy("state", "Cancelled")


# Mail from outside WooCommerce only may have a login link. This mail certainly has one.
SHORT_LIVED = Q(has_login_link=True) & (
    Q(kind__in=Kind.WORDPRESS_ACCOUNT) | ~reduce(or_, (Q(kind__startswith=o) for o in Kind.ORIGINS))
)


def longest_wait(max_age: timedelta, *, is_short_lived: bool) -> timedelta:
    return min(max_age, limits.LOGIN_LINK_LIFE) if is_short_lived else max_age


LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class MailQuerySet(models.QuerySet["Mail"]):
    def pending(self) -> Self:
        return self.filter(state=State.PENDING)

    def claimed(self) -> Self:
        return self.filter(state=State.SENDING)

    def waiting(self) -> Self:
        """Pending or being sent."""
        return self.filter(finished_at=None)

    def in_order(self) -> Self:
        """A mail that was put off joins the end of the queue when its wait is over."""
        return self.order_by("priority", "not_before", "id")

    def due(self, now: datetime) -> Self:
        return self.filter(state=State.PENDING, not_before__lte=now).in_order()

    def refused(self, since: datetime = LONG_AGO) -> Self:
        """Pending, and refused at its last try. A range, unlike NOT NULL, finds its index."""
        return self.pending().filter(refused_at__gt=since)

    def failed_since(self, moment: datetime) -> Self:
        return self.filter(state=State.FAILED, finished_at__gt=moment)

    def abandoned(self, now: datetime) -> Self:
        return self.claimed().filter(claim_expires_at__lte=now)

    def too_old(self, now: datetime, max_age: timedelta) -> Self:
        return self.waiting().filter(
            Q(waiting_since__lte=now - longest_wait(max_age, is_short_lived=False)) | SHORT_LIVED,
            waiting_since__lte=now - longest_wait(max_age, is_short_lived=True),
        )

    def short_lived(self) -> Self:
        return self.filter(SHORT_LIVED)

    def retryable(self) -> Self:
        """Failed or cancelled, or waiting out a back-off."""
        backing_off = Q(state=State.PENDING) & ~Q(reason="")
        has_body = Q(has_login_link=False) | Exists(BodyChunk.objects.filter(mail=OuterRef("pk")))
        ended = Q(state__in=[State.FAILED, State.CANCELLED])
        return self.filter(ended | backing_off, has_body).exclude(SHORT_LIVED)

    def cancellable(self) -> Self:
        return self.filter(state__in=[State.PENDING, State.FAILED])

    def repeatable(self) -> Self:
        return self.filter(state=State.SENT, has_login_link=False)


class Mail(models.Model):
    # Text, because UUIDField changes its format when MariaDB is upgraded past 10.7.
    uuid = models.CharField(_("id"), max_length=36, unique=True)
    kind = models.CharField(_("kind"), max_length=limits.MAX_KIND_LENGTH, db_index=True)
    sender = models.CharField(_("sender"), max_length=addresses.MAX_LENGTH)
    # Of the From header, in lower case.
    from_domain = models.CharField(max_length=addresses.MAX_LENGTH, blank=True)
    subject = models.CharField(_("subject"), max_length=limits.MAX_SUBJECT_LENGTH, blank=True)
    # Without its angle brackets.
    message_id = models.CharField(
        max_length=limits.MAX_MESSAGE_ID_LENGTH, blank=True, db_index=True
    )
    size = models.PositiveIntegerField(_("size"))
    order_id = models.BigIntegerField(_("order"), null=True, blank=True, db_index=True)
    # What the mail reports, as "order:1234:completed".
    announces = models.CharField(max_length=100, blank=True)
    # Or may have one. Such a mail is never shown, and loses its body once it is sent.
    has_login_link = models.BooleanField(default=False)

    state = models.CharField(
        _("state"), max_length=9, choices=State, default=State.PENDING, db_index=True
    )
    priority = models.PositiveSmallIntegerField(
        _("priority"), choices=Priority, default=Priority.NORMAL
    )
    reason = models.CharField(_("reason"), max_length=20, blank=True)
    # The last refusal. An acceptance goes only to the timeline, which keeps these rows small.
    reply = models.TextField(_("server's reply"), blank=True)
    recipient_count = models.PositiveSmallIntegerField()
    # How many of them it still has to go to.
    unsent = models.PositiveSmallIntegerField()
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    # Above zero, the mail is marked as possibly delivered more than once.
    doubts = models.PositiveSmallIntegerField(_("times in doubt"), default=0)
    # How many of those doubts since the last Retry were a sender's death.
    crashes = models.PositiveSmallIntegerField(default=0)
    # The stage and time of its last refusal, until a try passes or staff retry it.
    refused_stage = models.PositiveSmallIntegerField(choices=Stage, null=True, blank=True)
    refused_at = models.DateTimeField(null=True, blank=True)
    # The first of the refusals that no control has explained. A failure with this is provisional.
    unexplained_since = models.DateTimeField(null=True, blank=True)
    # Other mail passed between two of those refusals.
    suspected = models.BooleanField(default=False)
    # Staff asked for it, so no rule may cancel it as no longer true.
    forced = models.BooleanField(default=False)

    created_at = models.DateTimeField(_("created"))
    queued_at = models.DateTimeField(_("queued"), db_index=True)
    waiting_since = models.DateTimeField()
    not_before = models.DateTimeField()
    finished_at = models.DateTimeField(_("finished"), null=True, blank=True)

    # The account that last claimed it.
    account = models.ForeignKey(
        Account, models.DO_NOTHING, null=True, blank=True, db_index=False, db_constraint=False
    )
    claim_token = models.CharField(max_length=16, blank=True)
    claim_size = models.PositiveSmallIntegerField(default=0)
    claim_expires_at = models.DateTimeField(null=True, blank=True)

    objects = MailQuerySet.as_manager()

    class Meta:
        verbose_name = _("mail")
        verbose_name_plural = _("mails")
        default_permissions = ["view"]
        permissions = [
            ("operate_queue", "Can retry, cancel, pause and resume"),
            ("read_body", "Can read the bodies of mails"),
            ("erase_person", "Can erase a person's data"),
        ]
        indexes = [
            models.Index(
                fields=["state", "priority", "not_before", "id", "unsent"], name="mail_in_order"
            ),
            models.Index(fields=["state", "refused_at"], name="mail_refused"),
            models.Index(fields=["finished_at", "waiting_since"], name="mail_by_age"),
        ]

    def __str__(self) -> str:
        return self.subject or self.uuid

    @property
    def reason_text(self) -> str:
        return texts.text(self.reason)

    @property
    def is_short_lived(self) -> bool:
        is_account_kind = self.kind in Kind.WORDPRESS_ACCOUNT or not self.kind.startswith(
            Kind.ORIGINS
        )
        return self.has_login_link and is_account_kind

    def message(self) -> bytes:
        """The MIME as it was received; empty once the body has been dropped."""
        packed = b"".join(chunk.data for chunk in self.chunks.all())
        return zlib.decompress(packed) if packed else b""

    def ages_out_at(self, max_age: timedelta) -> datetime:
        return self.waiting_since + longest_wait(max_age, is_short_lived=self.is_short_lived)

    @property
    def goes_one_by_one(self) -> bool:
        """A body can be refused for one recipient's sake, as for a full mailbox."""
        return self.refused_stage == Stage.END and self.reason != "in_doubt"

    def is_local(self, address: str) -> bool:
        """The shop's own, which a host may take while it relays nothing."""
        to, own = (f".{addresses.domain(text)}" for text in (address, self.sender))
        return self.kind in Kind.TO_THE_SHOP or to.endswith(own) or own.endswith(to)

    def forget_refusals(self) -> None:
        self.refused_stage = self.refused_at = self.unexplained_since = None
        self.suspected = False

    def follow_recipients(self, states: list[str]) -> None:
        """End the mail if none of its recipients, who are in these states, is left to send to."""
        self.unsent = states.count(State.PENDING)
        if set(states) == {State.SENT}:
            self.state, self.reason, self.reply = State.SENT, "", ""
        elif not self.unsent:
            self.state = State.FAILED
            self.reason = "partly_refused" if State.SENT in states else self.reason or "rejected"


class Recipient(models.Model):
    """Stays `pending` if the mail is cancelled, or fails as a whole, before they have it."""

    mail = models.ForeignKey(Mail, models.CASCADE, related_name="recipients")
    address = models.CharField(_("recipient"), max_length=addresses.MAX_LENGTH, db_index=True)
    state = models.CharField(_("state"), max_length=9, choices=State, default=State.PENDING)
    reply = models.TextField(_("server's reply"), blank=True)

    class Meta:
        ordering = ["id"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.address


class BodyChunk(models.Model):
    """A piece of a mail's zlib stream, small enough for a low `max_allowed_packet`."""

    MAX_BYTES = 256 * 1024

    mail = models.ForeignKey(Mail, models.CASCADE, related_name="chunks")
    data = models.BinaryField()

    class Meta:
        ordering = ["id"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"{len(self.data)} bytes"


class Tombstone(models.Model):
    """A deleted mail's id and outcome, so that a late repeat is still a duplicate."""

    uuid = models.CharField(max_length=36, unique=True)
    state = models.CharField(max_length=9, choices=State)
    reason = models.CharField(max_length=20, blank=True)
    deleted_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.uuid
