"""The django-q2 tasks. They carry no mail: a missed one delays, a doubled one does nothing.

`serving/timetable.py` says when each runs.
"""

import logging
import signal

from django.db import Error as DatabaseError
from django.db import transaction

from mailqueue import marks, wake_up
from mailqueue.bounces import mailbox
from mailqueue.queue import body_index, controls, reaper, retention
from mailqueue.restock import listener
from mailqueue.sender import lease
from mailqueue.sender.claiming import Step
from mailqueue.sender.loop import Sender, Stop

logger = logging.getLogger(__name__)

# After a mail the sender stays this long, with its connections, since more often follows.
LINGER_SECONDS = 20
# The sender stays for a wait that the next scheduled run would overshoot.
LONGEST_WAIT_SECONDS = 90
# A burst tells the other machines once in this time.
WAKE_OTHERS_SECONDS = 1
WOKE_OTHERS = marks.Mark("woke-others")


def wake() -> None:
    """Have a sender look for work, once the current transaction commits."""

    def tell() -> None:
        wake_up.signal()
        if not marks.has_local_workers() and WOKE_OTHERS.age() > WAKE_OTHERS_SECONDS:
            WOKE_OTHERS.set()
            try:
                lease.wake_other_machines()
            except DatabaseError as error:
                logger.warning("The sender was not woken, and will run on schedule: %s", error)

    transaction.on_commit(tell)


def send(seconds: float) -> int:
    """Returns the last wake-up that it has answered."""
    last_signal = wake_up.last_signal()
    if not (token := lease.take()):
        # Its holder may have just looked for the last time.
        lease.wake_other_machines()
        return last_signal
    sender = Sender(token)
    with sender.stopping_on_signals(signal.SIGTERM):
        try:
            stop = sender.run(seconds, waits_for=is_soon, linger=LINGER_SECONDS)
        finally:
            lease.give_up(token)
    if sender.stopped_by:
        signal.raise_signal(sender.stopped_by)
    if stop == Stop.TIME_UP:
        wake_up.signal()
    else:
        controls.finish_draining()
    return sender.last_signal


def is_soon(step: Step) -> bool:
    return step.wait is not None and step.wait <= LONGEST_WAIT_SECONDS


def reap() -> None:
    had_mail = reaper.reap().had_mail
    lease.beat()
    marks.WRITE_REFUSED.clear()
    if had_mail:
        wake_up.signal()


def sweep() -> None:
    retention.sweep()


def scan_stock() -> None:
    listener.run_scheduled()


def read_bounces() -> None:
    if mailbox.read_all():
        wake_up.signal()


def index_words() -> None:
    body_index.refresh()
