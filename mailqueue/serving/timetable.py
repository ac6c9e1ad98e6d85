"""django-q2's broker: it makes the tasks as they fall due, and so never asks the database.

Tasks run in two lanes, one at a time in each. So no chore delays mail, and the cluster has two
connections at most. Times are by the monotonic clock, which a step of the system's leaves alone.
"""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import RawValue

from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone
from django_q.brokers import Broker
from django_q.signing import SignedPackage

from mailqueue import marks, outages, tasks, wake_up

logger = logging.getLogger(__name__)

LOOK_SECONDS = 0.05
PULSE_SECONDS = 2
# A lane whose worker has shown no pulse for this long is taken as free.
LOST_SECONDS = 10
# Long, since each start of the sender costs queries. A stop reaches it by a signal.
SEND_SECONDS = 300


class Lane:
    def __init__(self, **seconds_between: int) -> None:
        self.seconds_between = seconds_between
        self.due_at = dict.fromkeys(seconds_between, 0.0)
        self.last_taken: list[str] = []
        # In memory that the workers share, since they are forked later.
        self.busy_until = RawValue("d", 0)

    def is_busy(self) -> bool:
        return bool(time.monotonic() < self.busy_until.value)

    def occupy(self) -> None:
        self.busy_until.value = time.monotonic() + LOST_SECONDS

    def due(self) -> list[str]:
        return [name for name, moment in self.due_at.items() if moment <= time.monotonic()]

    def take(self, names: list[str]) -> list[str]:
        for name in self.due_at.keys() & names:
            self.due_at[name] = time.monotonic() + self.seconds_between[name]
        self.occupy()
        self.last_taken = names
        return names


LANES = {
    "mail": Lane(reap=60),
    # Just over five minutes, so that no scan comes a moment too soon and is skipped.
    "chores": Lane(scan_stock=305, read_bounces=305, index_words=305, sweep=3660),
}
# The wake-up that the sender last answered.
answered = RawValue("q", -1)


class Timetable(Broker):
    def ping(self) -> bool:
        return True

    def enqueue(self, task: str) -> None:
        raise NotImplementedError("Tasks are not queued. Give it a lane in the timetable.")

    def dequeue(self) -> list[tuple[None, str]]:
        time.sleep(LOOK_SECONDS)
        mail, chores = LANES["mail"], LANES["chores"]
        if not mail.is_busy() and (names := [*mail.due(), "send"] if is_woken() else mail.due()):
            return [package("mail", mail.take(names))]
        # Not beside the reaper, so that an idle cluster never has two connections.
        is_reaping = mail.is_busy() and mail.last_taken == ["reap"]
        if not (chores.is_busy() or is_reaping) and (names := chores.due()):
            return [package("chores", chores.take(names))]
        # An idle cluster runs an empty task, to show that it can.
        if not mail.is_busy() and marks.PULSE.age() > LOST_SECONDS:
            return [package("mail", mail.take([]))]
        return []


def package(lane: str, names: list[str]) -> tuple[None, str]:
    task = {"id": uuid.uuid4().hex, "name": "+".join(names) or "pulse", "started": timezone.now()}
    call = {"func": f"{__name__}.run", "args": (lane, names), "kwargs": {}}
    return None, SignedPackage.dumps(task | call)


def is_woken() -> bool:
    return bool(wake_up.last_signal() != answered.value)


def run(lane: str, names: list[str]) -> None:
    with occupying(LANES[lane]):
        for name in names:
            try:
                task = send if name == "send" else getattr(tasks, name)
                task()
            except DatabaseError as error:
                logger.warning("The task %s cannot use the database: %s", name, error)
                outages.note_failure(error)
                connection.close()
            except Exception:
                # django-q2 would store the failure, on a connection of its own.
                logger.exception("The task %s failed", name)


def send() -> None:
    # First, so that a sender that fails is not started again at once.
    answered.value = wake_up.last_signal()
    try:
        answered.value = tasks.send(SEND_SECONDS)
    except outages.Unavailable:
        # The shop may have had every connection for just a moment.
        time.sleep(outages.LONGEST_PAUSE_SECONDS)
        wake_up.signal()
        raise


@contextmanager
def occupying(lane: Lane) -> Iterator[None]:
    """A thread shows that this worker lives, however long the database or a server keeps it."""
    done = threading.Event()

    def pulse() -> None:
        while True:
            lane.occupy()
            if lane is LANES["mail"]:
                marks.PULSE.set()
            if done.wait(PULSE_SECONDS):
                return

    thread = threading.Thread(target=pulse, daemon=True)
    thread.start()
    try:
        yield
    finally:
        connection.close()
        done.set()
        thread.join()
        lane.busy_until.value = 0
