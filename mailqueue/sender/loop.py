"""The sender's loop: take a turn, deliver, record, and wait for the next slot."""

import contextlib
import logging
import math
import signal
import time
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial

from django import db

from mailqueue import database, faults, holds, reaper, replies, smtp
from mailqueue.models import Gate, HoldReason, Settings, State
from mailqueue.queue import Claim
from mailqueue.replies import Reply, Stage, Verdict
from mailqueue.sender import choosing, outcomes, turns
from mailqueue.sender.keeper import Keeper

logger = logging.getLogger(__name__)

# How soon a waiting sender notices a new cap, a pause or more urgent mail.
POLL_SECONDS = 0.5
REAP_SECONDS = 15
# With the next slot this near, the mail server sets the pace rather than the cap.
BEHIND_SECONDS = 0.02
CONNECT_AHEAD_SECONDS = 1
KEEP_CONNECTION_SECONDS = 60


class Ending(Enum):
    IDLE = auto()
    HELD = auto()
    TIME_UP = auto()
    STOPPED = auto()


class Sender:
    def __init__(self, lease_token: str | None = None) -> None:
        self.connection = smtp.Connection()
        self.keeper = Keeper(lease_token, self.interrupt_if_stopped)
        self.stopped_by: int | None = None
        self.sent = 0
        self.reap_at = 0.0
        self.choice: choosing.Choice | None = None
        self.sleep = time.sleep

    def run(
        self,
        seconds: float = math.inf,
        *,
        waits_for: Callable[[turns.Turn], bool] = lambda turn: turn.due,
        on_turn: Callable[[], None] = lambda: None,
    ) -> Ending:
        """Send until time is up, or until a turn gives a wait that `waits_for` declines."""
        deadline = time.monotonic() + seconds
        with self.running():
            while not self.stopped_by:
                asked_at = time.monotonic()
                if asked_at >= deadline:
                    return Ending.TIME_UP
                turn = self.take_turn()
                next_turn_at = time.monotonic() + min(turn.wait or 0, POLL_SECONDS)
                if turn.claim:
                    self.deliver(turn.claim, asked_at, is_behind=(turn.wait or 0) < BEHIND_SECONDS)
                elif turn.wait is None or not waits_for(turn):
                    return Ending.HELD if turn.held else Ending.IDLE
                elif turn.wait > KEEP_CONNECTION_SECONDS or not turn.due:
                    self.connection.close()
                elif turn.wait <= CONNECT_AHEAD_SECONDS and not self.connection.client:
                    self.connect()
                on_turn()
                if (pause := min(next_turn_at, deadline) - time.monotonic()) > 0:
                    self.sleep(pause)
        return Ending.STOPPED

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        self.keeper.start()
        try:
            yield
        finally:
            self.connection.close()
            self.keeper.done.set()
            self.keeper.join()

    def take_turn(self) -> turns.Turn:
        try:
            # A dead sender's claim takes up allowance, and a `drain` may have no reaper beside it.
            if time.monotonic() >= self.reap_at:
                reaper.take_back_claims()
                self.reap_at = time.monotonic() + REAP_SECONDS
            choice, self.choice = self.choice, None
            return turns.take(connected=self.connection.client is not None, choice=choice)
        except database.Unavailable as error:
            logger.warning("Waiting for the database: %s", error)
            db.connection.close()
            return turns.Turn(wait=POLL_SECONDS, due=True)

    def connect(self) -> None:
        try:
            self.connection.open()
        except smtp.Refused as refusal:
            if not self.stopped_by:
                database.persistently(partial(hold_for, refusal.reply))

    def deliver(self, claim: Claim, claimed_at: float, *, is_behind: bool = False) -> None:
        self.keeper.keep(claim.mail, claimed_at)
        faults.reach(faults.Point.CLAIM_COMMITTED)
        result = self.transmit(claim, is_behind=is_behind)
        faults.reach(faults.Point.SERVER_ANSWERED)
        # Nothing may undo the server's 250, so this waits for the database as long as it takes.
        self.sent += database.persistently(partial(outcomes.record, claim, result)) == State.SENT
        faults.reach(faults.Point.OUTCOME_COMMITTED)
        self.keeper.keep(None)
        if self.connection.mails >= claim.settings.mails_per_connection:
            self.connection.close()

    def transmit(self, claim: Claim, *, is_behind: bool) -> smtp.Result:
        def load() -> bytes:
            if is_behind:
                self.choice = database.persistently(choosing.choose_ahead)
            if message := database.persistently(claim.mail.message):
                return message
            raise LookupError(f"Mail {claim.mail.pk} has no body")

        mail = claim.mail
        parcel = smtp.Parcel(mail.sender, claim.recipients, mail.size, load)
        result = self.connection.send(parcel, self.may_finish)
        if self.stopped_by:
            # We cut the conversation short ourselves; that is no fault of the server's.
            result.replies = {
                to: reply
                for to, reply in result.replies.items()
                if reply.code or reply.stage == Stage.END
            }
        return result

    def may_finish(self) -> bool:
        return not self.stopped_by and self.keeper.is_claim_sure()

    def interrupt_if_stopped(self) -> None:
        if self.stopped_by:
            self.connection.interrupt()

    @contextlib.contextmanager
    def stopping_on_signals(self, *numbers: signal.Signals) -> Iterator[None]:
        """Let these signals end the run between mails, with none in doubt."""

        def stop(number: int, frame: object) -> None:
            self.stopped_by = number

        previous = {number: signal.signal(number, stop) for number in numbers}
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)


def hold_for(reply: Reply) -> None:
    is_throttle = replies.read(reply).verdict == Verdict.THROTTLE
    reason = HoldReason.THROTTLE if is_throttle else HoldReason.TRANSPORT
    with Gate.locked() as gate:
        holds.impose(gate, Settings.load(), reason, reply)
