"""A mail server on loopback that limits its rate as a shared host does, and delivers nothing."""

import contextlib
import socket
import time
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from aiosmtpd.controller import Controller


class Host:
    def __init__(self, port: int, per_minute: int) -> None:
        self.port, self.per_minute = port, per_minute
        self.accepted: list[float] = []
        self.refused = 0

    async def handle_DATA(self, *details: Any) -> str:
        now = time.monotonic()
        if len(self.accepted) - bisect_right(self.accepted, now - 60) >= self.per_minute:
            self.refused += 1
            return f"451 4.7.1 Rate limit of {self.per_minute} mails per minute exceeded"
        self.accepted.append(now)
        return f"250 2.0.0 Ok: queued as {len(self.accepted):06X}"


@contextlib.contextmanager
def running(per_minute: int) -> Iterator[Host]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host = Host(probe.getsockname()[1], per_minute)
    controller = Controller(host, hostname="127.0.0.1", port=host.port)
    controller.start()
    try:
        yield host
    finally:
        controller.stop()
