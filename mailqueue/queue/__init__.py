"""Every change of a mail's state, and nothing else changes one."""

from mailqueue.queue.claims import (
    Claim,
    claim,
    is_claimed,
    mark_recipients,
    release,
    renew,
    settle_late,
    take_back,
    unchanged,
    unsent_recipients,
)
from mailqueue.queue.copies import send_again
from mailqueue.queue.endings import cancel, delete, end
from mailqueue.queue.line import follow_kind, make_due, move_up, retry, suspect
from mailqueue.queue.store import add

__all__ = [
    "Claim",
    "add",
    "cancel",
    "claim",
    "delete",
    "end",
    "follow_kind",
    "is_claimed",
    "make_due",
    "mark_recipients",
    "move_up",
    "release",
    "renew",
    "retry",
    "send_again",
    "settle_late",
    "suspect",
    "take_back",
    "unchanged",
    "unsent_recipients",
]
