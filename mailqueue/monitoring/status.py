"""The queue at a glance. Each figure is read when first asked for, in a few quick queries."""

from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import Count, Sum

from mailqueue.accounts import gate, routing
from mailqueue.accounts.forecast import Forecast
from mailqueue.models import Listener, Mail, QueueState, Shop, State, Tally, Worker
from mailqueue.monitoring import facts
from mailqueue.monitoring.account_status import AccountStatus, Hold
from mailqueue.queue import restore

WORKER_SILENT_AFTER = timedelta(minutes=3)
# The rows that are read in the same statement as the queue's.
BESIDE = (Listener, Shop, Worker)


class Status:
    def __init__(self) -> None:
        self.queue = read_queue()
        self.now = self.queue.now

    @cached_property
    def accounts(self) -> list[AccountStatus]:
        """`main` comes first."""
        return [AccountStatus(self.queue, account) for account in self.queue.accounts.values()]

    @property
    def main(self) -> AccountStatus:
        return self.accounts[0]

    @cached_property
    def counts(self) -> dict[str, int]:
        unsent = Mail.objects.filter(state__in=[state for state in State if state != State.SENT])
        found = dict(unsent.order_by().values_list("state").annotate(Count("pk")))
        tally = Tally.objects.aggregate(
            ever=Sum("sent", default=0), gone=Sum("sent_deleted", default=0)
        )
        found[State.SENT] = tally["ever"] - tally["gone"]
        return {state: int(found.get(state, 0)) for state in State.values}

    @property
    def waiting(self) -> int:
        return self.counts[State.PENDING] + self.counts[State.SENDING]

    @cached_property
    def facts(self) -> facts.Facts:
        return facts.read(self.now)

    @property
    def oldest_waiting_since(self) -> datetime | None:
        return self.facts.oldest_waiting_since

    @cached_property
    def opening(self) -> gate.Opening | None:
        """When the next due mail may go; None if none is due."""
        return routing.next_opening(self.queue)

    @cached_property
    def forecast(self) -> Forecast:
        return Forecast(self.queue)

    def stopping_hold(self) -> Hold | None:
        """A pause or `main`'s hold, or else that of an account whose mail is waiting."""
        held = (AccountStatus(self.queue, account) for account in self.forecast.held_accounts())
        return self.main.hold or next((shown.hold for shown in held), None)

    @cached_property
    def heartbeat_at(self) -> datetime | None:
        return self.queue.beside(Worker).heartbeat_at

    @property
    def worker_is_silent(self) -> bool:
        return not self.heartbeat_at or self.now - self.heartbeat_at > WORKER_SILENT_AFTER

    @cached_property
    def shop(self) -> Shop:
        return self.queue.beside(Shop)


def read_queue() -> QueueState:
    """Without its lock, so that looking delays no sender."""
    newest_attempt = restore.remembered()
    queue = QueueState.read(*BESIDE)
    if restore.is_behind(queue, newest_attempt):
        with QueueState.locked() as queue:
            restore.check(queue)
        queue = QueueState.read(*BESIDE)
    return queue
