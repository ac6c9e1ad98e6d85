"""The backlog's progress and the time left, shown only on a terminal."""

import time
from contextlib import suppress

from tqdm import tqdm

from mailqueue import outages
from mailqueue.monitoring.status import Status

REFRESH_SECONDS = 1


class Progress(tqdm):
    def __init__(self) -> None:
        super().__init__(total=0, disable=None, bar_format="{n}/{total} |{bar}| {desc}")
        self.next_look_at = 0.0

    def show(self, sent: int, *, force: bool = False) -> None:
        if self.disable or (time.monotonic() < self.next_look_at and not force):
            return
        self.next_look_at = time.monotonic() + REFRESH_SECONDS
        with suppress(*outages.Unavailable):
            status = Status()
            self.n, self.total = sent, sent + status.waiting
            if hold := status.stopping_hold():
                self.set_description_str(f"held ({hold.reason})")
            elif done_at := status.forecast.finish():
                left = self.format_interval((done_at - status.now).total_seconds())
                self.set_description_str(f"{left} left")
            else:
                self.set_description_str("" if status.waiting else "done")
