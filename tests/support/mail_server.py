"""A real SMTP server that keeps what it receives, and refuses or stalls as a test tells it."""

import asyncio
import contextlib
import inspect
import time
from bisect import bisect_left
from dataclasses import dataclass
from email import message_from_bytes, policy
from weakref import WeakSet

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, AuthResult

from tests.support.waiting import free_port, wait_for

# As a hook's answer: close the connection without a word. After the body, the mail is kept.
HANG_UP = object()


@dataclass
class Received:
    at: float
    sender: str
    recipients: list[str]
    content: bytes
    options: list[str]
    peer: tuple

    @property
    def message(self):
        return message_from_bytes(self.content, policy=policy.default)

    @property
    def subject(self):
        return str(self.message["Subject"])


class Protocol(SMTP):
    line_length_limit = 2**20


class Host(Controller):
    def factory(self):
        protocol = Protocol(self.handler, **self.SMTP_kwargs)
        self.handler.connections.add(protocol)
        return protocol


class MailServer:
    """Set `on_ehlo(name)`, `on_mail(sender)`, `on_rcpt(address)` or `on_data(received)`.

    A hook may be async, and returns a reply line, HANG_UP, or None to accept.
    """

    def __init__(self, *, pipelining=True, clock=time.time, port=None, **options):
        self.port = port or free_port()
        self.pipelining, self.clock = pipelining, clock
        self.received, self.connections = [], WeakSet()
        self.keeps_cut_off_mail = True
        self.on_ehlo = self.on_mail = self.on_rcpt = self.on_data = lambda value: None
        # Seconds between having the body and answering.
        self.delay = lambda: 0
        options = {"enable_SMTPUTF8": False, "data_size_limit": 2**26} | options
        self.controller = Host(self, "127.0.0.1", self.port, ready_timeout=30, **options)

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *details):
        asyncio.run_coroutine_threadsafe(self.die(), self.controller.loop).result()
        self.controller.stop()

    async def die(self):
        self.controller.server.close()
        for connection in list(self.connections):
            if connection.transport:
                connection.transport.abort()

    def __dir__(self):
        # For each connection aiosmtpd reads every attribute listed here, properties included.
        return [name for name in super().__dir__() if name.startswith("handle_")]

    @property
    def url(self):
        return f"smtp://127.0.0.1:{self.port}"

    @property
    def subjects(self):
        return [mail.subject for mail in self.received]

    @property
    def recipients(self):
        return [address for mail in self.received for address in mail.recipients]

    def wait_for(self, count, seconds=30):
        wait_for(lambda: len(self.received) >= count, seconds, f"{count} mails")

    def busiest(self, seconds):
        """The most recipients that any sliding window of this length held."""
        return busiest([mail.at for mail in self.received for _ in mail.recipients], seconds)

    async def ask(self, server, hook, value):
        answer = hook(value)
        answer = await answer if inspect.isawaitable(answer) else answer
        if answer is HANG_UP:
            server.transport.abort()
            return "421 gone"
        return answer

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        if answer := await self.ask(server, self.on_ehlo, hostname):
            session.refusal = answer
            return [answer]
        session.host_name = hostname
        return [responses[0], *["250-PIPELINING"] * self.pipelining, *responses[1:]]

    async def handle_HELO(self, server, session, envelope, hostname):
        session.host_name = hostname
        return getattr(session, "refusal", "250 OK")

    async def handle_MAIL(self, server, session, envelope, address, options):
        if answer := await self.ask(server, self.on_mail, address):
            return answer
        envelope.mail_from = address
        envelope.mail_options.extend(options)
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if answer := await self.ask(server, self.on_rcpt, address):
            return answer
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = Received(
            self.clock(),
            envelope.mail_from,
            list(envelope.rcpt_tos),
            envelope.original_content,
            list(envelope.mail_options),
            session.peer,
        )
        answer = await self.ask(server, self.on_data, mail)
        if answer and not (server.transport.is_closing() and self.keeps_cut_off_mail):
            return answer
        self.received.append(mail)
        await asyncio.sleep(self.delay())
        return f"250 2.0.0 Ok: queued as {len(self.received):04X}"


@contextlib.contextmanager
def asking_for_login(settings, admits, **options):
    """A server that the service logs in to. `admits(connection)` decides each login."""

    def check(connection, *details):
        return AuthResult(success=admits(connection), handled=False)

    with MailServer(authenticator=check, auth_require_tls=False, **options) as server:
        settings.MAIL_SERVER = settings.MAIL_SERVER | {"port": server.port, "user": "shop"}
        yield server


def busiest(times, seconds):
    times = sorted(times)
    return max((bisect_left(times, at + seconds) - i for i, at in enumerate(times)), default=0)
