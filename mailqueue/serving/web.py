"""Runs gunicorn on a socket that the supervisor holds, so that a restart refuses nobody."""

import os
import socket
from typing import Any

from gunicorn.app.base import BaseApplication

OPTIONS = {
    "workers": 2,
    "worker_class": "gthread",
    "threads": 4,
    "graceful_timeout": 5,
    "loglevel": "warning",
    "control_socket_disable": True,
}


class Server(BaseApplication):
    def __init__(self, application: Any, listener: socket.socket) -> None:
        self.application, self.listener = application, listener
        super().__init__()

    def load_config(self) -> None:
        for name, value in (OPTIONS | {"bind": f"fd://{os.dup(self.listener.fileno())}"}).items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return self.application
