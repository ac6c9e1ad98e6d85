"""When waiting mail is expected to go. For display only: the gate alone decides."""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import Max, Min, Q, Sum

from mailqueue.accounts.projection import Projection
from mailqueue.accounts.routing import Routes
from mailqueue.models import Account, Mail, MailQuerySet, QueueState, State, Use
from mailqueue.models.window import MINUTE


class Forecast:
    """Assumes that no more mail arrives. It gives no time for mail that is paused or held."""

    def __init__(self, queue: QueueState) -> None:
        self.queue = queue

    @cached_property
    def backlogs(self) -> list["Backlog"]:
        routes = Routes(self.queue)
        every = (Backlog(routes, home, rule) for home, rule in routes.homes.items())
        return [backlog for backlog in every if backlog.waiting]

    def held_accounts(self) -> list[Account]:
        """Those on hold with mail that no spare takes."""
        return [backlog.home for backlog in self.backlogs if backlog.has_held_mail]

    def finish(self) -> datetime | None:
        if self.queue.paused_at or self.held_accounts():
            return None
        return max((backlog.finish() for backlog in self.backlogs), default=None)

    def slow_pace(self) -> float | None:
        """Mails a minute, while a slow server takes fewer than the gate allows."""
        projections = (backlog.projection for backlog in self.backlogs if backlog.projection)
        slow = (p.interval for p in projections if p.interval > p.account.interval)
        return next((round(MINUTE / interval, 1) for interval in slow), None)

    def ages_out_first(self, max_age: timedelta) -> bool:
        return any(b.ages_out_first(max_age) for b in self.backlogs if b.projection)

    def send_times(self, mails: Iterable[Mail]) -> dict[int, datetime]:
        """The expected time of each pending one of these mails, by its key."""
        pending = [mail for mail in mails if mail.state == State.PENDING]
        if self.queue.paused_at or not pending:
            return {}
        moving = (backlog for backlog in self.backlogs if backlog.projection)
        return {pk: at for backlog in moving for pk, at in backlog.send_times(pending).items()}


class Backlog:
    """The mail at home in one account."""

    def __init__(self, routes: Routes, home: Account, rule: Q) -> None:
        self.home = home
        self.mails: MailQuerySet = Mail.objects.pending().filter(rule)
        by_priority = self.mails.order_by().values_list("priority")
        sums = by_priority.annotate(Sum("unsent"), Min("not_before"), Max("not_before"))
        # Recipients by priority, and the end of the longest back-off.
        self.waiting = {priority: int(count) for priority, count, *_ in sums}
        self.last_due = max((due for *_, due in sums), default=routes.now)
        first_due = min((due for *_, due, _ in sums), default=routes.now)
        spares = [spare for spare in routes.spares if spare.tested_domains and spare != home]
        working = [
            Projection(a, routes.now, first_due) for a in (home, *spares) if not a.hold_since
        ]
        self.projection = working[0] if working else None
        self.overflow = next((p for p in working[1:] if p.account.use == Use.OVERFLOW), None)
        self.has_held_mail = False
        if home.hold_since:
            # A spare account takes only the domains that it was tested for.
            domains = [domain for p in working for domain in p.account.tested_domains]
            self.has_held_mail = self.mails.exclude(from_domain__in=domains).exists()
            self.mails = self.mails.filter(from_domain__in=domains)

    def ahead_of(self, priority: int) -> int:
        return sum(count for other, count in self.waiting.items() if other < priority)

    def time_of(self, place: int, priority: int) -> datetime:
        """When the recipient at this place in the queue, counted from one, is served."""
        own, overflow = self.projection, self.overflow
        assert own
        if not overflow or place <= (room := own.room(priority)):
            return own.time_of(place, priority)
        # The overflow starts once the home is full, and the two then share what is left.
        delay = own.time_of(room, priority) - own.now if room else timedelta()
        shares = range(1, place - room + 1)

        def times(share: int) -> tuple[datetime, datetime]:
            rest = own.time_of(place - share, priority) if place > share else own.now
            return overflow.time_of(share, priority) + delay, rest

        best = bisect_left(shares, True, key=lambda share: times(share)[0] >= times(share)[1])
        near = (max(times(share)) for share in shares[max(0, best - 1) : best + 1])
        return min(own.time_of(place, priority), *near)

    def finish(self) -> datetime:
        return max(self.last_due, self.time_of(sum(self.waiting.values()), max(self.waiting)))

    def ages_out_first(self, max_age: timedelta) -> bool:
        """Whether the first or the last mail of any priority would be too old by its turn."""
        for priority, count in self.waiting.items():
            peers, ahead = self.mails.filter(priority=priority).in_order(), self.ahead_of(priority)
            for mail, place in [(peers.first(), ahead + 1), (peers.last(), ahead + count)]:
                if mail and self.time_of(place, priority) > mail.ages_out_at(max_age):
                    return True
        return False

    def send_times(self, mails: list[Mail]) -> dict[int, datetime]:
        times = {}
        for priority in {mail.priority for mail in mails}:
            wanted = {mail.pk: mail.not_before for mail in mails if mail.priority == priority}
            peers, first = self.mails.filter(priority=priority), min(wanted.values())
            before = peers.filter(not_before__lt=first).aggregate(n=Sum("unsent", default=0))["n"]
            place = self.ahead_of(priority) + int(before)
            stretch = peers.filter(not_before__range=(first, max(wanted.values()))).in_order()
            for pk, unsent in stretch.values_list("pk", "unsent"):
                if pk in wanted:
                    times[pk] = max(wanted[pk], self.time_of(place + 1, priority))
                place += unsent
        return times
