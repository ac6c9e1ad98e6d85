"""One account at a glance."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from mailqueue.accounts import ledger
from mailqueue.models import Account, HoldReason, QueueState
from mailqueue.models.window import MINUTE, WINDOWS, Window

PAUSED = "paused"
HOLD_REASONS = [PAUSED, *HoldReason.values]


@dataclass(frozen=True)
class CapUse:
    window: str
    cap: int  # 0 where that cap is off
    used: int


@dataclass(frozen=True)
class Hold:
    """Why an account sends nothing: its server's refusal, or a pause of the whole queue."""

    reason: str
    since: datetime
    until: datetime | None = None
    reply: str = ""


class AccountStatus:
    def __init__(self, queue: QueueState, account: Account) -> None:
        self.queue, self.account, self.now = queue, account, queue.now

    @property
    def hold(self) -> Hold | None:
        account = self.account
        if self.queue.paused_at:
            return Hold(PAUSED, self.queue.paused_at)
        if since := account.hold_since:
            return Hold(account.hold_reason, since, account.hold_until, account.hold_reply)
        return None

    @property
    def pace(self) -> float:
        """Mails a minute."""
        account = self.account
        return round(MINUTE / account.interval, 1) if account.slowed_seconds else account.per_minute

    @cached_property
    def usage(self) -> dict[str, ledger.Usage]:
        return ledger.usage(self.account, [self.account.window(name) for name in WINDOWS], self.now)

    @property
    def caps(self) -> list[CapUse]:
        windows = map(self.account.window, WINDOWS)
        return [CapUse(w.name, w.cap, self.usage[w.name].counted(w)) for w in windows]

    def last_24_hours(self) -> ledger.Usage:
        """The day's cap may count from a time of day instead."""
        if self.account.day_resets_at is None:
            return self.usage["day"]
        return ledger.usage(self.account, [Window("day", 0, with_direct=True)], self.now)["day"]
