"""A mail server on loopback that behaves as a shared host does, and delivers nothing."""

import contextlib
import socket
import time
from bisect import bisect_right
from collections.abc import Iterator
from email.utils import formatdate
from typing import Any

from aiosmtpd.controller import Controller

from mailqueue import addresses, mime

# The host takes mail for this domain, and sends it back afterwards.
MISTYPED_DOMAIN = "exmaple.test"
BOUNCE = """\
From: MAILER-DAEMON@example.com
Date: {date}
Subject: Undelivered mail
Content-Type: multipart/report; report-type=delivery-status; boundary=part

--part
Content-Type: message/delivery-status

Reporting-MTA: dns; example.com

Final-Recipient: rfc822; {recipient}
Action: failed
Status: 5.1.2
Diagnostic-Code: smtp; 550 5.1.2 The domain of <{recipient}> does not exist

--part
Content-Type: text/rfc822-headers

Message-ID: <{message_id}>

--part--
"""


class Host:
    def __init__(self, port: int, per_minute: int) -> None:
        self.url, self.per_minute = f"smtp://127.0.0.1:{port}", per_minute
        self.accepted: list[float] = []
        self.bounces: list[bytes] = []
        self.over_limit = 0
        self.is_down = False

    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:
        now, recipient = time.monotonic(), envelope.rcpt_tos[0]
        if self.is_down:
            return "451 4.3.0 Down for maintenance"
        if len(self.accepted) - bisect_right(self.accepted, now - 60) >= self.per_minute:
            self.over_limit += 1
            return f"451 4.7.1 Rate limit of {self.per_minute} mails per minute exceeded"
        self.accepted.append(now)
        if addresses.domain(recipient) == MISTYPED_DOMAIN:
            message_id = mime.message_id(envelope.content)
            text = BOUNCE.format(date=formatdate(), recipient=recipient, message_id=message_id)
            self.bounces.append(text.encode())
        return f"250 2.0.0 Ok: queued as {len(self.accepted):06X}"


@contextlib.contextmanager
def running(per_minute: int) -> Iterator[Host]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    controller = Controller(host := Host(port, per_minute), hostname="127.0.0.1", port=port)
    controller.start()
    try:
        yield host
    finally:
        controller.stop()
