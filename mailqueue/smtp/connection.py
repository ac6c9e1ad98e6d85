"""One connection, reused from mail to mail, and reopened if the server has closed it."""

import contextlib
import smtplib
import socket
import time
from collections.abc import Callable

from mailqueue.mail_server import MailServer
from mailqueue.models import Stage
from mailqueue.smtp import session
from mailqueue.smtp.envelope import Envelope, Parcel, Result

# A server may count a connection that we have just closed for a moment longer.
RECONNECT_SECONDS = 1


class Connection:
    def __init__(self, server: MailServer, own_name: str = "", timeout: float = 0) -> None:
        self.server, self.own_name = server, own_name
        self.timeout = timeout or session.TIMEOUT_SECONDS
        self.client: smtplib.SMTP | None = None
        self.envelope: Envelope | None = None
        self.mails = 0
        self.is_opening = False

    def open(self, *, after_closing: bool = False) -> smtplib.SMTP:
        try:
            return self.begin_session()
        except session.Refused as refused:
            if not (after_closing and refused.reply.stage == Stage.CONNECT):
                raise
        time.sleep(RECONNECT_SECONDS)
        return self.begin_session()

    def begin_session(self) -> smtplib.SMTP:
        self.is_opening = True
        try:
            self.client = client = session.connect(self.server, self.timeout)
            session.greet(self.server, client, self.own_name)
        except session.Refused:
            self.close()
            raise
        finally:
            self.is_opening = False
        return client

    def close(self) -> None:
        if self.client:
            # In the midst of a body QUIT would be more text. Its answer is not worth a round trip.
            if not (self.envelope and self.envelope.stage >= Stage.DATA):
                with contextlib.suppress(OSError):
                    self.client.putcmd("QUIT")
            self.client.close()
        self.client, self.envelope, self.mails = None, None, 0

    def interrupt(self, *, even_in_doubt: bool = False) -> None:
        """From another thread: cut a wait short."""
        client, envelope = self.client, self.envelope
        if client and (even_in_doubt or not (envelope and envelope.stage == Stage.END)):
            with contextlib.suppress(OSError):
                # The plain socket's method, which leaves the state of TLS to its own thread.
                socket.socket.shutdown(session.socket_of(client), socket.SHUT_RDWR)

    def send(self, parcel: Parcel, may_finish: Callable[[], bool]) -> Result:
        """Send one envelope. `may_finish` is asked at the last moment that it can be called off."""
        was_used = self.mails > 0
        result = self.attempt(parcel, may_finish)
        # The server may have closed it while it was idle, or allow no more mails on one.
        if (
            was_used
            and any(r.stage == Stage.MAIL for r in result.replies.values())
            and may_finish()
        ):
            return self.attempt(parcel, may_finish, after_closing=True)
        return result

    def attempt(
        self, parcel: Parcel, may_finish: Callable[[], bool], *, after_closing: bool = False
    ) -> Result:
        try:
            client = self.client or self.open(after_closing=after_closing)
        except session.Refused as refusal:
            return Result(dict.fromkeys(parcel.recipients, refusal.reply))
        self.envelope = Envelope(self.server, client, parcel)
        result = self.envelope.send(may_finish)
        if result.passed == Stage.END:
            self.envelope, self.mails = None, self.mails + 1
        else:
            self.close()
        return result
