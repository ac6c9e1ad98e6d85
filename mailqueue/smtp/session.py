"""Begins a session: the connection, TLS and the login."""

import base64
import contextlib
import errno
import logging
import smtplib
import socket
import ssl
from collections.abc import Iterator
from ipaddress import ip_address

from mailqueue.mail_server import MailServer
from mailqueue.models import Stage
from mailqueue.smtp.replies import Reply

logger = logging.getLogger(__name__)

# As long as PHPMailer waits, so that a host which serves WordPress serves us too.
TIMEOUT_SECONDS = 300
# While somebody waits for the answer, perhaps through a proxy that gives up after a minute.
WATCHED_TIMEOUT_SECONDS = 45


class Refused(Exception):
    """The server could not be reached, or would not begin a session."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(str(reply))
        self.reply = reply


@contextlib.contextmanager
def refusing_at(server: MailServer, stage: Stage) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        stage = Stage.TLS if isinstance(error, ssl.SSLError) else stage
        raise Refused(reply_for(server, stage, error)) from error


def reply_for(server: MailServer, stage: Stage, error: Exception) -> Reply:
    if isinstance(error, smtplib.SMTPResponseException) and stage != Stage.END:
        text = error.smtp_error
        text = text.decode(errors="replace") if isinstance(text, bytes) else text
        return Reply(stage, max(0, error.smtp_code), text)
    if isinstance(error, OSError | UnicodeError):
        return Reply(stage, 0, f"{server.host}:{server.port} {symbol(error)}")
    logger.error("Sending failed", exc_info=error)
    return Reply(stage, 0, type(error).__name__, own_fault="internal_error")


def symbol(error: BaseException) -> str:
    """The error's name, which reads the same in every language."""
    if isinstance(error, smtplib.SMTPNotSupportedError):
        return "ENOTSUP"
    if isinstance(error, smtplib.SMTPException):
        return symbol(error.__context__) if error.__context__ else "EOF"
    if isinstance(error, ssl.SSLError):
        return error.reason or "EOF"
    if isinstance(error, socket.gaierror | UnicodeError):
        return "NXDOMAIN"
    if isinstance(error, TimeoutError):
        return "ETIMEDOUT"
    return errno.errorcode.get(getattr(error, "errno", 0), type(error).__name__)


def connect(server: MailServer, timeout: float) -> smtplib.SMTP:
    # Given no name of its own, smtplib would wait for DNS to find one.
    address = (server.host, server.port, "-")
    with refusing_at(server, Stage.CONNECT):
        if server.implicit_tls:
            context = ssl.create_default_context()
            return smtplib.SMTP_SSL(*address, timeout=timeout, context=context)
        return smtplib.SMTP(*address, timeout=timeout)


def greet(server: MailServer, client: smtplib.SMTP, own_name: str) -> None:
    with refusing_at(server, Stage.CONNECT):
        sock = socket_of(client)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = sock.getsockname()[0]
        client.local_hostname = own_name or f"[{'IPv6:' * (':' in address)}{address}]"
        say_hello(client)
    with refusing_at(server, Stage.TLS):
        # Even with plain smtp://, a password that leaves this machine is encrypted if it can be.
        if server.starttls or (client.has_extn("starttls") and exposes_password(server, client)):
            client.starttls(context=ssl.create_default_context())
    with refusing_at(server, Stage.CONNECT):
        say_hello(client)
    if server.user:
        with refusing_at(server, Stage.AUTH):
            log_in(client, server)


def say_hello(client: smtplib.SMTP) -> None:
    if client.ehlo_resp is None and (refusal := client.ehlo())[0] != 250:
        # If HELO fares no better, the answer to EHLO is the one that says why.
        with contextlib.suppress(OSError):
            if client.helo()[0] == 250:
                return
        raise smtplib.SMTPHeloError(*refusal)


def socket_of(client: smtplib.SMTP) -> socket.socket:
    if sock := client.sock:
        return sock
    raise smtplib.SMTPServerDisconnected("The connection is closed")


def exposes_password(server: MailServer, client: smtplib.SMTP) -> bool:
    sock = socket_of(client)
    is_private = isinstance(sock, ssl.SSLSocket) or ip_address(sock.getpeername()[0]).is_loopback
    return bool(server.user) and not is_private


def log_in(client: smtplib.SMTP, server: MailServer) -> None:
    """smtplib's own login takes only ASCII, and tries a wrong password once for each method."""
    methods = client.esmtp_features.get("auth", "").upper().split()
    user, password = server.user, server.password
    if server.token:
        login = encoded(f"user={user}\1auth=Bearer {server.token}\1\1")
        code, text = client.docmd("AUTH XOAUTH2", login)
        if code == 334:
            # The challenge holds the details of a refusal, which follows an empty line.
            code, text = client.docmd("")
    elif "PLAIN" in methods:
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
