"""The queue's own state. Its lock puts every change of a mail or an account in order."""

import math
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar, Self

from django.db import models, transaction
from django.dispatch import receiver

from mailqueue import clock
from mailqueue.models.account import Account
from mailqueue.models.clock_steps import Timekeeper
from mailqueue.models.settings import Settings
from mailqueue.models.singleton import Singleton
from mailqueue.models.together import Tables, Together


class QueueState(Timekeeper):
    # `clock_steps`, as this process last read it.
    steps_seen: ClassVar[int] = 0
    # `Reading.booted_at`, when this process last saw the stored times agree with the clock.
    boot_seen: ClassVar[float] = math.inf

    paused_at = models.DateTimeField(null=True)
    last_attempt_at = models.DateTimeField(null=True)
    # After a restore: waiting mail from before this time may have been sent already.
    restored_through = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    @classmethod
    def tables(cls) -> Tables:
        return (cls, Settings, Account)

    @classmethod
    def install(cls) -> None:
        super().install()
        Settings.install()
        Account.objects.get_or_create(name=Account.MAIN)

    @classmethod
    def read(cls, *others: type[Singleton], lock: bool = False) -> Self:
        """Stored times are first brought in line with the clock, if that has been set."""
        queue = super().read(*others, lock=lock)
        if queue.step_shown_by(queue.together.reading):
            with transaction.atomic():
                super().read(lock=True).follow_clock()
            queue = super().read(*others, lock=lock)
        if queue.distrust_future(queue.last_attempt_at):
            queue = super().read(*others, lock=lock)
        if lock:
            queue.note_boot()
        QueueState.steps_seen = queue.clock_steps
        QueueState.boot_seen = queue.together.reading.booted_at
        return queue

    @classmethod
    def read_settings(cls) -> Settings:
        """Quicker than `read`, which it needs only if the clock may have been set."""
        together = Together((Settings,))
        if together.rows and abs(together.reading.booted_at - cls.boot_seen) <= clock.STEP_SECONDS:
            return together.all(Settings)[0]
        return cls.read().settings

    def distrust_future(self, *events: datetime | None) -> bool:
        """If any of these past events lies ahead, pull the stored times back and return True."""
        if not (ahead := [moment for moment in events if moment and self.is_ahead(moment)]):
            return False
        with transaction.atomic():
            queue = super().read(lock=True)
            if queue.clock_steps == self.clock_steps:
                queue.pull_back(max(ahead))
        return True

    @cached_property
    def settings(self) -> Settings:
        return self.track(self.beside(Settings))

    @cached_property
    def accounts(self) -> dict[str, Account]:
        """Every account by its name. Under `locked`, changes to them are saved."""
        return {account.name: self.track(account) for account in self.together.all(Account)}

    @property
    def main(self) -> Account:
        return self.accounts[Account.MAIN]

    def owner_of(self, setting: str) -> Account | Settings:
        """The caps and the like are set under the same names as the queue's own settings."""
        return self.main if hasattr(Account, setting) else self.settings


@receiver(clock.stepped)
def follow_clock(**details: Any) -> None:
    """Before anything is stored by the new time, or that would be moved with the rest."""
    QueueState.read()
