"""The backlog's progress and the time left, shown only on a terminal."""

import time
from typing import Self

from tqdm import tqdm

from mailqueue import database, status
from mailqueue.forecast import Forecast

REFRESH_SECONDS = 1


class Progress:
    def __init__(self) -> None:
        self.bar = tqdm(total=0, disable=None, bar_format="{n}/{total} |{bar}| {desc}")
        self.refreshed_at = 0.0
        self.sent_before: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.refreshed_at = 0
        self.refresh()
        self.bar.close()

    def refresh(self) -> None:
        if self.bar.disable or time.monotonic() - self.refreshed_at < REFRESH_SECONDS:
            return
        self.refreshed_at = time.monotonic()
        try:
            state = status.current()
            done_at = Forecast(state.gate, state.settings).finish()
        except database.Unavailable:
            return
        if self.sent_before is None:
            self.sent_before = state.counts["sent"]
        self.bar.n = max(0, state.counts["sent"] - self.sent_before)
        self.bar.total = self.bar.n + state.waiting
        if state.hold:
            self.bar.set_description_str(f"held ({state.hold.reason})")
        elif done_at:
            left = tqdm.format_interval((done_at - state.now).total_seconds())
            self.bar.set_description_str(f"{left} left")
        else:
            self.bar.set_description_str("done")
