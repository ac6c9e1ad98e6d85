"""Puts a server on loopback a given round trip away, TCP's own handshake included."""

import contextlib
import queue
import socket
import threading
import time
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def distant(port: int, round_trip_seconds: float) -> Iterator[int]:
    def accept() -> None:
        with contextlib.suppress(OSError):
            while True:
                start(connect, listener.accept()[0])

    def connect(near: socket.socket) -> None:
        # The server hears of a connection one and a half round trips after the client begins.
        time.sleep(1.5 * round_trip_seconds)
        far = socket.create_connection(("127.0.0.1", port))
        for source, target in [(near, far), (far, near)]:
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            line: queue.SimpleQueue = queue.SimpleQueue()
            start(take, source, line)
            start(give, target, line)

    def take(source: socket.socket, line: queue.SimpleQueue) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 20):
                line.put((time.monotonic() + round_trip_seconds / 2, data))
        line.put(None)

    def give(target: socket.socket, line: queue.SimpleQueue) -> None:
        with contextlib.suppress(OSError):
            for due, data in iter(line.get, None):
                time.sleep(max(0, due - time.monotonic()))
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        start(accept)
        yield listener.getsockname()[1]


def start(target: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=target, args=arguments, daemon=True).start()
