"""Ports and patience."""

import contextlib
import itertools
import os
import random
import socket
import time

# Each pytest worker has ports of its own, below those that the system hands out, so that
# nothing takes one between its choice and its use.
FIRST_PORT = 12_000 + 1_000 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw19")[2:]) % 20)
ports = itertools.cycle(random.SystemRandom().sample(range(FIRST_PORT, FIRST_PORT + 1_000), 1_000))


def free_port():
    for port in itertools.islice(ports, 1_000):
        with contextlib.suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("No port is free")


def wait_for(condition, seconds=30, what=None):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what or condition}"
        time.sleep(0.05)
    return value


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
