"""Which account takes which mail.

A mail's home is the account that its kind or sender is routed to, or else `main`. Backup and
overflow accounts stand in, in the order that they were added, for a home that cannot send.
"""

from datetime import timedelta
from functools import cached_property, reduce
from operator import or_

from django.db.models import Q

from mailqueue.accounts.gate import Gate, Opening
from mailqueue.models import Account, Kind, Mail, MailQuerySet, Priority, QueueState, Use

TAKE_OVER_AFTER = timedelta(minutes=1)
NOTHING = Q(pk__in=[])
# A test mail is for the one account that it tests.
TEST = Q(kind=Kind.TEST) & Q(account__isnull=False)


class Routes:
    """As the accounts stand at one moment."""

    def __init__(self, queue: QueueState) -> None:
        self.queue, self.now = queue, queue.now
        self.accounts = list(queue.accounts.values())
        self.spares = [a for a in self.accounts if a.is_spare]
        self.gates: dict[Account, Gate] = {}

    def gate(self, account: Account) -> Gate:
        if account not in self.gates:
            self.gates[account] = Gate(account, self.now)
        return self.gates[account]

    @cached_property
    def homes(self) -> dict[Account, Q]:
        """The mail at home in each account that has any. A kind counts before a sender."""
        main, *others = self.accounts
        if not others:
            return {main: Q()}
        routed: dict[int, list[str]] = {}
        for pk, key in Kind.objects.exclude(account=None).values_list("account", "key"):
            routed.setdefault(pk, []).append(key)
        rules = [(a, Q(kind__in=routed[a.pk])) for a in self.accounts if a.pk in routed]
        rules += [(a, Q(sender__iexact=sender)) for a in others for sender in a.senders]
        homes: dict[Account, Q] = {}
        taken = NOTHING
        for account, rule in rules:
            homes[account] = homes.get(account, NOTHING) | (rule & is_tested(account) & ~taken)
            taken |= rule & is_tested(account)
        return homes | {main: homes.get(main, NOTHING) | ~taken}

    def is_down(self, account: Account) -> bool:
        return bool(account.hold_since and self.now - account.hold_since >= TAKE_OVER_AFTER)

    def is_full(self, account: Account, priority: int) -> bool:
        longer = account.windows(priority)[1:]
        return any(self.gate(account).room(window) < 1 for window in longer)

    def needs_probe(self, account: Account, priority: int) -> bool:
        """Only a mail can end its hold, and a spare that took them all would keep it held."""
        is_time = bool(account.hold_until and account.hold_until <= self.now)
        is_free = is_time and not (account.fails_before_mail or account.claimed)
        return is_free and not self.is_full(account, priority)

    def is_covered(self, account: Account) -> bool:
        """It is down, and there is a spare that could send its mail."""
        is_home = self.is_down(account) and account in self.homes
        return is_home and any(spare.tested_domains for spare in self.spares if spare != account)

    def stands_in(self, spare: Account, home: Account, priority: int) -> Q | None:
        """For which of the home's mail of this priority, if for any."""
        if spare == home:
            return None
        is_wanted = spare.use == Use.OVERFLOW or priority <= Priority.HIGH
        # A slower pace means that the host's own limit is full.
        if is_wanted and (home.slowed_seconds or self.is_full(home, priority)):
            return Q(priority=priority)
        if not self.is_down(home):
            return None
        # New mail is left to be its probe, but not for long: it may hang as it connects.
        if self.needs_probe(home, priority):
            return Q(priority=priority, not_before__lte=self.now - TAKE_OVER_AFTER)
        return Q(priority=priority)

    def borrowed(self, account: Account) -> list[tuple[Account, Q]]:
        """The mail that this account takes just now in place of each other one."""
        if account not in self.spares:
            return []
        found = []
        for home, mail in self.homes.items():
            for priority in Priority.values:
                if not (taken := self.stands_in(account, home, priority)):
                    continue
                rule = mail & taken & is_tested(account)
                for earlier in self.spares[: self.spares.index(account)]:
                    is_able = not (self.is_down(earlier) or self.is_full(earlier, priority))
                    if is_able and self.stands_in(earlier, home, priority):
                        rule &= ~is_tested(earlier)
                found.append((home, rule))
        return found

    def mails_for(self, account: Account) -> MailQuerySet:
        if len(self.accounts) == 1:
            return Mail.objects.all()
        rules = [self.homes.get(account, NOTHING), *(rule for _, rule in self.borrowed(account))]
        return Mail.objects.filter((reduce(or_, rules) & ~TEST) | (TEST & Q(account=account)))

    def opening(self, account: Account) -> Opening | None:
        """When its next due mail may go; None if it has none."""
        mail = self.mails_for(account).due(self.now).first()
        return self.gate(account).spaced_opening(mail.priority, mail.unsent) if mail else None


def is_tested(account: Account) -> Q:
    return Q() if account.use == Use.MAIN else Q(from_domain__in=account.tested_domains)


def next_opening(queue: QueueState) -> Opening | None:
    routes = Routes(queue)
    working = [account for account in routes.accounts if not account.hold_since]
    openings = filter(None, map(routes.opening, working or routes.accounts))
    return min(openings, key=lambda opening: opening.at, default=None)
