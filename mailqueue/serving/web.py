"""Runs gunicorn on a socket that the supervisor holds, so that a restart refuses nobody."""

import ctypes
import gc
import math
import os
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

from config import pool
from mailqueue.limits import MB
from mailqueue.serving import lookout

# A client that sends or takes nothing for this long is dropped.
SILENT_CLIENT_SECONDS = 30
FEW_CLIENTS = 8
M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # of malloc.h


class Worker(ThreadWorker):
    tpool: ThreadPoolExecutor
    was_crowded = False

    def notify(self) -> None:
        """After a burst, let its threads end. Each would keep its memory for good."""
        super().notify()
        self.was_crowded |= self.nr_conns > FEW_CLIENTS
        if self.was_crowded and not self.nr_conns:
            self.tpool.shutdown()
            self.tpool, self.was_crowded = self.get_thread_pool(), False
            gc.collect()
            with suppress(AttributeError):
                ctypes.CDLL(None).malloc_trim(0)

    def handle(self, conn: Any) -> Any:
        """Hear a client out before closing: most read no refusal until they have sent it all.

        gunicorn takes only 64 KB, and in its main thread, where a slow client stops all others.
        """
        if not (stays_open := super().handle(conn)):
            with suppress(OSError):
                close_graceful(conn.sock.dup(), SILENT_CLIENT_SECONDS, max_drain=math.inf)
                conn.sock.shutdown(socket.SHUT_RD)
        return stays_open


OPTIONS = {
    # One process, so that all requests share one pool of connections.
    "workers": 1,
    "worker_class": f"{__name__}.Worker",
    # Started as needed. A slow client takes up a thread, and nothing else.
    "threads": 200,
    "graceful_timeout": 5,
    "loglevel": "warning",
    "control_socket_disable": True,
}


class Server(BaseApplication):
    def __init__(self, application: Any, listener: socket.socket, *, workers: bool) -> None:
        self.application, self.listener, self.workers = application, listener, workers
        # Accepted sockets inherit these. gunicorn has no such setting.
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            seconds = struct.pack("ll", SILENT_CLIENT_SECONDS, 0)
            listener.setsockopt(socket.SOL_SOCKET, option, seconds)
        super().__init__()

    def load_config(self) -> None:
        for name, value in (OPTIONS | {"bind": f"fd://{os.dup(self.listener.fileno())}"}).items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Runs in the worker."""
        share_memory_among_threads()
        lookout.start(pool.start(), workers=self.workers)
        return self.application


def share_memory_among_threads() -> None:
    """glibc would let each thread keep the memory of its largest request. musl does not."""
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, MB)
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
