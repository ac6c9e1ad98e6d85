"""One connection to a mail server, in a thread of its own that never touches the database."""

import threading
import zlib
from collections.abc import Callable
from queue import SimpleQueue
from time import monotonic

from mailqueue import crash_points
from mailqueue.accounts.logins import Lookup
from mailqueue.mail_server import MailServer
from mailqueue.models import Stage
from mailqueue.queue import claims
from mailqueue.queue.claims import Claim
from mailqueue.smtp import hints
from mailqueue.smtp.connection import Connection
from mailqueue.smtp.envelope import Parcel, Result
from mailqueue.smtp.replies import Reply
from mailqueue.smtp.session import Refused

# A claim is trusted for half its life, so that the last bytes leave well before it expires.
TRUST_SECONDS = claims.LIFE.total_seconds() / 2
# A connection that takes longer is still waited for, but staff are told and a backup can step in.
SILENT_SECONDS = 30


class Channel:
    """While it is busy, only its thread uses the connection. When done, it joins `finished`."""

    def __init__(
        self, connection: Connection, lookup: Lookup, finished: "SimpleQueue[Channel]", rank: int
    ) -> None:
        self.connection, self.lookup, self.finished = connection, lookup, finished
        # How many connections its account had with this one.
        self.rank = rank
        self.has_login = False
        self.jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self.is_busy = self.is_called_off = self.is_outdated = self.is_silent = False
        # It has not been greeted in time, and counts again only once it is.
        self.is_set_aside = False
        # When it last became busy or free, and when its claim was last known to stand.
        self.since = self.confirmed_at = monotonic()
        # How long its last job took.
        self.took = 0.0
        self.claim: Claim | None = None
        self.result = Result()
        self.refusal: Reply | None = None
        # Whether its last mail was the first on its connection.
        self.was_new = True
        threading.Thread(target=self.work, daemon=True).start()

    @property
    def seconds(self) -> float:
        return monotonic() - self.since

    @property
    def is_stuck(self) -> bool:
        return self.is_busy and self.seconds > SILENT_SECONDS

    @property
    def had_first_mail_refused(self) -> bool:
        """With nothing to show that the mail was at fault, or that it may have arrived."""
        replies = self.result.replies.values()
        is_open = not any(r.is_doubt or hints.speaks_of_no_such_recipient(r) for r in replies)
        is_refused = bool(replies) and self.result.passed != Stage.END
        return self.was_new and is_refused and is_open and not self.result.singled_out

    @property
    def has_old_token(self) -> bool:
        return bool(self.connection.server.token) and not self.lookup.renewal

    def work(self) -> None:
        while job := self.jobs.get():
            try:
                job()
            finally:
                self.took = self.seconds
                self.finished.put(self)
        self.connection.close()

    def start(self, job: Callable[[], None]) -> None:
        self.is_busy, self.is_silent, self.since = True, False, monotonic()
        self.jobs.put(job)

    def release(self) -> Claim | None:
        """Free it for another job, and return the claim of the last."""
        claim, self.claim = self.claim, None
        self.is_busy, self.since = False, monotonic()
        return claim

    def connect(self, server: MailServer, *, after_closing: bool) -> None:
        self.connection.server, self.has_login = server, True

        def job() -> None:
            try:
                self.connection.open(after_closing=after_closing)
            except Refused as refused:
                self.refusal = None if self.is_called_off else refused.reply

        self.start(job)

    def send(self, claim: Claim, claimed_at: float) -> None:
        self.claim, self.confirmed_at, self.result = claim, claimed_at, Result()
        self.was_new = not self.connection.mails
        self.start(lambda: self.transmit(claim))

    def transmit(self, claim: Claim) -> None:
        mail = claim.mail
        parcel = Parcel(
            mail.sender,
            claim.recipients,
            mail.size,
            lambda: zlib.decompress(claim.packed),
            claim.control,
        )
        result = self.connection.send(parcel, self.may_finish)
        crash_points.reach(crash_points.Point.SERVER_ANSWERED)
        if self.is_called_off:
            # We cut the conversation short ourselves; that is no fault of the server's.
            result.replies = {to: r for to, r in result.replies.items() if r.code or r.is_doubt}
        if self.connection.mails >= claim.account.mails_per_connection:
            self.connection.close()
        self.result = result

    def may_finish(self) -> bool:
        """False for a sender that was frozen, or cut off from the database, for too long."""
        return not self.is_called_off and monotonic() - self.confirmed_at < TRUST_SECONDS

    def call_off(self) -> None:
        self.is_called_off = True
        self.connection.interrupt()

    def give_up(self) -> None:
        self.connection.interrupt(even_in_doubt=True)
        if self.connection.is_opening:
            # Nothing interrupts that, but a channel that is called off will finish no mail.
            self.finished.put(self)

    def end(self) -> None:
        if not self.is_busy:
            self.connection.close()
        self.jobs.put(None)
