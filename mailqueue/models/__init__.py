"""The service's tables."""

from mailqueue.models.alert import Alert
from mailqueue.models.gate import Gate, HoldReason, LedgerEntry
from mailqueue.models.kind import Kind, Priority
from mailqueue.models.log import Event, Level, LogEntry
from mailqueue.models.mail import (
    BodyChunk,
    Mail,
    MailQuerySet,
    Recipient,
    State,
    Suspicion,
    Tombstone,
)
from mailqueue.models.restock import (
    EventState,
    Listener,
    Notifier,
    Stock,
    StockEvent,
    StockEventQuerySet,
    StockStatus,
)
from mailqueue.models.settings import Mode, Settings
from mailqueue.models.shop import Shop
from mailqueue.models.singleton import Singleton
from mailqueue.models.tally import Tally
from mailqueue.models.worker import Worker

__all__ = [
    "Alert",
    "BodyChunk",
    "Event",
    "EventState",
    "Gate",
    "HoldReason",
    "Kind",
    "LedgerEntry",
    "Level",
    "Listener",
    "LogEntry",
    "Mail",
    "MailQuerySet",
    "Mode",
    "Notifier",
    "Priority",
    "Recipient",
    "Settings",
    "Shop",
    "Singleton",
    "State",
    "Stock",
    "StockEvent",
    "StockEventQuerySet",
    "StockStatus",
    "Suspicion",
    "Tally",
    "Tombstone",
    "Worker",
]
