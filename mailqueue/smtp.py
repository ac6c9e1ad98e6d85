"""Speaks SMTP: one connection, reused, that answers with replies rather than exceptions."""

import base64
import contextlib
import logging
import smtplib
import socket
import ssl
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from ipaddress import ip_address

from django.conf import settings
from django.core.mail.utils import DNS_NAME

from mailqueue import faults, mime
from mailqueue.replies import Reply, Stage

logger = logging.getLogger(__name__)

COMMAND_TIMEOUT_SECONDS = 30
# Giving up here puts a mail in doubt, so a slow content filter gets its time.
ANSWER_TIMEOUT_SECONDS = 300
WRITE_BYTES = 64 * 1024


class Refused(Exception):
    """The server could not be reached, or would not begin a session."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(str(reply))
        self.reply = reply


@dataclass
class Result:
    """The reply that decided each recipient. One with no reply was simply not tried."""

    replies: dict[str, Reply] = field(default_factory=dict)
    # Recipients that the server may have counted against its limit.
    counted: int = 0


class Connection:
    def __init__(self) -> None:
        self.client: smtplib.SMTP | None = None
        self.mails = 0
        self.stage = Stage.CONNECT

    def open(self) -> smtplib.SMTP:
        server = settings.MAIL_SERVER
        self.stage, self.mails = Stage.CONNECT, 0
        address = (server["host"], server["port"], str(DNS_NAME))
        try:
            self.client = client = (
                smtplib.SMTP_SSL(*address, timeout=COMMAND_TIMEOUT_SECONDS, context=tls())
                if server["implicit_tls"]
                else smtplib.SMTP(*address, timeout=COMMAND_TIMEOUT_SECONDS)
            )
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.ehlo_or_helo_if_needed()
            if server["starttls"] or (client.has_extn("starttls") and exposes_password(client)):
                client.starttls(context=tls())
                client.ehlo_or_helo_if_needed()
            if server["user"]:
                self.stage = Stage.AUTH
                log_in(client, server["user"], server["password"])
        except (OSError, UnicodeError) as error:
            self.close()
            raise Refused(self.reply_for(error)) from error
        return client

    def close(self) -> None:
        if self.client:
            # The answer to QUIT would tell us nothing, and costs a round trip.
            if self.stage not in {Stage.DATA, Stage.END}:
                with contextlib.suppress(OSError):
                    self.client.putcmd("QUIT")
            self.client.close()
            self.client = None

    def interrupt(self) -> None:
        """From another thread: cut a wait short, unless that could put a mail in doubt."""
        if self.stage != Stage.END:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(self.socket, socket.SHUT_RD)

    @property
    def socket(self) -> socket.socket:
        if (client := self.client) and (sock := client.sock):
            return sock
        raise smtplib.SMTPServerDisconnected("The connection is closed")

    def send(
        self, sender: str, recipients: list[str], message: bytes, may_finish: Callable[[], bool]
    ) -> Result:
        """Send one envelope. `may_finish` is asked at the last moment that it can be called off."""
        result = Result()
        was_open = self.client is not None
        try:
            self.transact(result, sender, recipients, message, may_finish)
        except Refused as refusal:
            result.replies = dict.fromkeys(recipients, refusal.reply)
        except Exception as error:
            result.replies = dict.fromkeys(recipients, self.reply_for(error)) | result.replies
        if self.stage != Stage.CONNECT:
            self.close()
        if was_open and may_finish() and any(map(is_farewell, result.replies.values())):
            self.close()
            return self.send(sender, recipients, message, may_finish)
        return result

    def transact(
        self,
        result: Result,
        sender: str,
        recipients: list[str],
        message: bytes,
        may_finish: Callable[[], bool],
    ) -> None:
        client = self.client or self.open()
        self.stage = Stage.MAIL
        data = mime.for_data_command(message)
        if not client.has_extn("smtputf8"):
            refusal = Reply(Stage.RCPT, 0, "", own_fault="needs_smtputf8")
            result.replies = {to: refusal for to in recipients if not (sender + to).isascii()}
            recipients = [to for to in recipients if to not in result.replies]
        if not recipients or not (accepted := self.offer(result, sender, recipients, message)):
            return
        faults.reach(faults.Point.ENVELOPE_ACCEPTED)

        # The time-out is for each write, so that a large mail survives a slow line.
        starts = range(0, len(data), WRITE_BYTES)
        for start in starts[:-1]:
            self.socket.sendall(data[start : start + WRITE_BYTES])
        self.stage = Stage.END
        if not may_finish():
            return
        self.socket.sendall(data[starts[-1] :])
        faults.reach(faults.Point.BODY_SENT)
        self.socket.settimeout(ANSWER_TIMEOUT_SECONDS)
        answer = self.read()
        result.replies |= dict.fromkeys(accepted, answer)
        self.socket.settimeout(COMMAND_TIMEOUT_SECONDS)
        self.mails += 1
        if answer.code == 250:
            self.stage = Stage.CONNECT

    def offer(
        self, result: Result, sender: str, recipients: list[str], message: bytes
    ) -> list[str]:
        """MAIL, RCPT and DATA. Returns the recipients for whom the server awaits the body."""
        assert self.client
        wanted = {
            "size": f"SIZE={len(message)}",
            "8bitmime": "" if message.isascii() else "BODY=8BITMIME",
            "smtputf8": "" if "".join([sender, *recipients]).isascii() else "SMTPUTF8",
        }
        options = [text for name, text in wanted.items() if text and self.client.has_extn(name)]
        answers = self.converse(
            [
                (Stage.MAIL, " ".join([f"MAIL FROM:<{sender}>", *options])),
                *((Stage.RCPT, f"RCPT TO:<{to}>") for to in recipients),
                (Stage.DATA, "DATA"),
            ]
        )
        if (answer := next(answers)).code != 250:
            result.replies |= dict.fromkeys(recipients, answer)
            return []
        result.counted = len(recipients)
        for to in recipients:
            if (answer := next(answers)).code == 421:
                # The server is hanging up, so even those it had accepted get nothing.
                result.replies = dict.fromkeys(recipients, answer) | result.replies
                return []
            if answer.code not in {250, 251, 252}:
                result.replies[to] = answer
        accepted = [to for to in recipients if to not in result.replies]
        if accepted and (answer := next(answers)).code != 354:
            result.replies |= dict.fromkeys(accepted, answer)
            return []
        return accepted

    def converse(self, commands: list[tuple[Stage, str]]) -> Iterator[Reply]:
        """The reply to each command, in one round trip where the server allows PIPELINING."""
        assert self.client
        lines = [f"{command}\r\n".encode() for _, command in commands]
        if pipelined := self.client.has_extn("pipelining"):
            self.socket.sendall(b"".join(lines))
        for (self.stage, _), line in zip(commands, lines, strict=True):
            if not pipelined:
                self.socket.sendall(line)
            yield self.read()

    def read(self) -> Reply:
        assert self.client
        code, text = self.client.getreply()
        if not 200 <= code < 600:
            raise smtplib.SMTPServerDisconnected("The server's answer is not SMTP")
        return Reply(self.stage, code, text.decode(errors="replace"))

    def reply_for(self, error: Exception) -> Reply:
        if isinstance(error, smtplib.SMTPResponseException) and self.stage != Stage.END:
            text = error.smtp_error
            text = text.decode(errors="replace") if isinstance(text, bytes) else text
            return Reply(self.stage, max(0, error.smtp_code), text)
        if isinstance(error, OSError):
            return Reply(self.stage, 0, f"{settings.MAIL_SERVER['host']}: {error}")
        logger.error("Sending failed", exc_info=error)
        return Reply(self.stage, 0, type(error).__name__, own_fault="internal_error")


def is_farewell(reply: Reply) -> bool:
    """How a connection that the server closed while it was idle answers the next mail."""
    is_closing = reply.code in {0, 421} or reply.text.startswith("4.4.2")
    return reply.stage == Stage.MAIL and is_closing and not reply.own_fault


def exposes_password(client: smtplib.SMTP) -> bool:
    """Even with plain smtp://, a password that leaves this machine is encrypted if it can be."""
    assert client.sock
    local = ip_address(client.sock.getpeername()[0]).is_loopback
    return bool(settings.MAIL_SERVER["user"]) and not (
        local or isinstance(client.sock, ssl.SSLSocket)
    )


def tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def log_in(client: smtplib.SMTP, user: str, password: str) -> None:
    """smtplib's own login takes only ASCII, and tries a wrong password once for each method."""
    methods = client.esmtp_features.get("auth", "").upper().split()
    if "PLAIN" in methods:
        code, text = client.docmd("AUTH PLAIN", encoded(f"\0{user}\0{password}"))
    elif "LOGIN" in methods:
        code, text = client.docmd("AUTH LOGIN")
        for answer in (user, password):
            if code == 334:
                code, text = client.docmd(encoded(answer))
    else:
        code, text = client.login(user, password)
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, text)


def encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()
