"""The stock listener: what it last saw, the shop's notifiers, and the moves owed to them."""

from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.db.models import Count, Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from mailqueue import clock, limits, texts
from mailqueue.models.lockable import Lockable


class StockStatus(models.IntegerChoices):
    """Each name, in lower case, is WooCommerce's. OTHER is any status that a plugin adds."""

    INSTOCK = 1, _("In stock")
    ONBACKORDER = 2, _("On backorder")
    OUTOFSTOCK = 3, _("Out of stock")
    OTHER = 4, pgettext_lazy("stock status", "Other")

    @property
    def slug(self) -> str:
        return self.name.lower()


class Listener(Lockable):
    """Its lock orders every change of stock and events. Mail never waits for it."""

    # The site whose products `Stock` describes.
    site_token = models.CharField(max_length=64, blank=True)
    scanned_at = models.DateTimeField(null=True)
    scanned_before_at = models.DateTimeField(null=True)
    # When the shop last reported on an event.
    answered_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()


class StockQuerySet(models.QuerySet["Stock"]):
    def moving(self) -> Self:
        return self.exclude(unconfirmed=None)


class Stock(models.Model):
    """A product's status, as last recorded."""

    product_id = models.BigIntegerField(unique=True)
    status = models.PositiveSmallIntegerField(choices=StockStatus)
    # Another status, seen by the last scan alone.
    unconfirmed = models.PositiveSmallIntegerField(choices=StockStatus, null=True)

    objects = StockQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.product_id}: {self.get_status_display()}"


class Notifier(models.Model):
    """A back-in-stock plugin, as its adapter in the shop describes it. Staff own `enabled`."""

    key = models.CharField(max_length=64, unique=True)
    title = models.CharField(max_length=255)
    kind = models.CharField(max_length=limits.MAX_KIND_LENGTH)
    # It acts on a move to any of these statuses, by their slugs.
    moves = models.JSONField(default=list, blank=True)
    active = models.BooleanField(default=True)
    # Why a hand-over is unsafe just now, in the shop's language.
    declines = models.TextField(blank=True)
    enabled = models.BooleanField(default=True)
    added_at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["key"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.title


class EventState(models.TextChoices):
    PENDING = "pending", pgettext_lazy("stock change", "Waiting")
    CLAIMED = "claimed", pgettext_lazy("stock change", "With the shop")
    DELIVERED = "delivered", pgettext_lazy("stock change", "Handed over")
    FAILED = "failed", pgettext_lazy("stock change", "Failed")
    CANCELLED = "cancelled", pgettext_lazy("stock change", "Not handed over")


class StockEventQuerySet(models.QuerySet["StockEvent"]):
    def waiting(self) -> Self:
        return self.filter(state__in=[EventState.PENDING, EventState.CLAIMED])

    def counts(self) -> dict[str, int]:
        found = dict(self.values_list("state").annotate(Count("pk")))
        return {state: found.get(state, 0) for state in EventState.values}

    def too_old(self, now: datetime) -> Self:
        return self.waiting().filter(waiting_since__lte=now - StockEvent.MAX_AGE)

    def due(self, now: datetime) -> Self:
        """Pending, or under a claim that has expired."""
        return self.waiting().filter(
            not_before__lte=now, waiting_since__gt=now - StockEvent.MAX_AGE
        )

    def retryable(self) -> Self:
        """Failed or aged out, or waiting out a back-off."""
        return self.filter(
            Q(state=EventState.FAILED)
            | Q(state=EventState.CANCELLED, reason="stock_aged_out")
            | Q(state=EventState.PENDING, attempts__gt=0)
        )


class StockEvent(models.Model):
    """One product's move, owed to one notifier."""

    MAX_AGE = timedelta(days=7)

    notifier = models.ForeignKey(Notifier, models.CASCADE, verbose_name=_("notifier"))
    product_id = models.BigIntegerField(_("product"), db_index=True)
    old = models.PositiveSmallIntegerField(_("was"), choices=StockStatus)
    new = models.PositiveSmallIntegerField(_("became"), choices=StockStatus)
    # The last scan that saw another status. Whatever announced `new` since then, announced this.
    moved_after = models.DateTimeField()

    state = models.CharField(
        _("state"), max_length=9, choices=EventState, default=EventState.PENDING, db_index=True
    )
    reason = models.CharField(_("reason"), max_length=20, blank=True)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)

    recorded_at = models.DateTimeField(_("recorded"))
    waiting_since = models.DateTimeField()
    # The end of a back-off, or of a claim.
    not_before = models.DateTimeField()
    claim_token = models.CharField(max_length=32, blank=True)
    finished_at = models.DateTimeField(_("finished"), null=True, blank=True)

    objects = StockEventQuerySet.as_manager()

    class Meta:
        verbose_name = _("stock change")
        verbose_name_plural = _("stock changes")
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"{self.product_id}: {self.get_old_display()} → {self.get_new_display()}"

    @property
    def reason_text(self) -> str:
        return texts.text(self.reason, {"error": self.error})
