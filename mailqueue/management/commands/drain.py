import math
import signal
import sys
from typing import Any

from django.core.management.base import CommandError, CommandParser

from mailqueue.management.base import QueueCommand
from mailqueue.management.progress import Progress
from mailqueue.monitoring.status import Status
from mailqueue.queue import controls
from mailqueue.sender import lease
from mailqueue.sender.loop import Sender, Stop

EXIT_HELD = 3


def seconds(text: str) -> float:
    if not (value := float(text)) > 0:
        raise ValueError(text)
    return value


class Command(QueueCommand):
    help = (
        "Send in the foreground, under the cap, until no mail is due, a hold begins or time is up."
        f" Safe beside other senders. Exits {EXIT_HELD} if the queue is held."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--for", dest="seconds", type=seconds, default=math.inf, help="stop after this long"
        )

    def handle(self, **options: Any) -> None:
        lease.beat()
        sender = Sender()
        with Progress() as progress, sender.stopping_on_signals(signal.SIGINT, signal.SIGTERM):
            stop = sender.run(options["seconds"], on_step=lambda: progress.show(sender.sent))
            progress.show(sender.sent, force=True)
        controls.finish_draining()
        status = Status()
        self.stdout.write(f"Sent: {sender.sent}. Still waiting: {status.waiting}.")
        if stop == Stop.HELD and (hold := status.stopping_hold()):
            cause = f": {hold.reply!r}" if hold.reply else "; `status` says more"
            raise CommandError(f"The queue is held ({hold.reason}){cause}", returncode=EXIT_HELD)
        if sender.stopped_by == signal.SIGINT:
            sys.exit(128 + signal.SIGINT)
