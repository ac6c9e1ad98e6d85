"""Chooses an account's next mails, asks the gate, and claims those that may go now."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db.models import F, Q

from mailqueue import crash_points
from mailqueue.accounts import holds
from mailqueue.accounts.routing import TAKE_OVER_AFTER, Routes
from mailqueue.models import (
    Account,
    Mail,
    MailQuerySet,
    Priority,
    QueueState,
)
from mailqueue.queue import claims, restore
from mailqueue.queue.claims import Claim
from mailqueue.sender import contents, control, probes, refusals, unwanted

PROBE_POLL = timedelta(seconds=0.5)
# A probe that takes longer may be slow for its own address, so another mail goes beside it.
PROBE_SLOW_AFTER = timedelta(seconds=30)
# For this long, another try of a refused mail gives way to other mail of its priority. Many such
# tries give way to all.
GIVES_WAY_FOR = timedelta(hours=1)
# After a gap this long, the mail is a new backlog and no longer the one that met a limit.
BACKLOG_GAP = timedelta(seconds=30)
# Slots this near are claimed in one transaction. The windows, not the slots, keep the caps.
SAME_MOMENT = timedelta(milliseconds=10)


@dataclass
class Step:
    """What an account's sender does next. `wait` is in seconds, and None if nothing is foreseen."""

    claims: list[Claim] = field(default_factory=list)
    wait: float | None = None
    held: bool = False
    # More mail is due, and only the gate or a connection keeps it waiting.
    due: bool = False
    # The hour's or the day's cap is what it waits for.
    full: bool = False
    # As they stand now. The account is None if it has been removed.
    account: Account | None = None
    names: list[str] = field(default_factory=list)
    most_connections: int = 1


def next_step(
    *, connected: int, account: str = Account.MAIN, connected_as: Account | None = None
) -> Step:
    """Claims only for connections that are ready, so a kill while connecting leaves no doubt."""
    with QueueState.locked() as queue:
        restore.check(queue)
        if not (found := queue.accounts.get(account)):
            return Step(names=list(queue.accounts))
        if connected_as and not connected_as.connects_like(found):
            connected = 0
        step = Step(held=True) if queue.paused_at else Claimer(queue, found).step(connected)
        step.account, step.names = found, list(queue.accounts)
        is_careful = found.is_being_refused and not has_slow_probe(found, queue.now)
        step.most_connections = 1 if is_careful else found.most_connections(queue.now)
        if step.claims:
            crash_points.reach(crash_points.Point.CLAIM_UNCOMMITTED)
        return step


def has_slow_probe(account: Account, now: datetime) -> bool:
    is_slow = account.claimed and now - (account.slot_at or now) > PROBE_SLOW_AFTER
    return bool(is_slow) and not account.may_double_mail


class Claimer:
    def __init__(self, queue: QueueState, account: Account) -> None:
        self.queue, self.account, self.now = queue, account, queue.now
        self.routes = Routes(queue)
        self.mails = self.routes.mails_for(account)

    def until(self, moment: datetime | None, **facts: bool) -> Step:
        return Step(wait=moment and max(0, (moment - self.now).total_seconds()), **facts)  # type: ignore[arg-type]

    def step(self, connected: int) -> Step:
        account, now = self.account, self.now
        if account.fails_before_mail and connected:
            holds.note_session(account, now)
        if not account.streak and now - account.next_slot(now) > BACKLOG_GAP:
            account.forget_cycles()
        if account.hold_since and (waiting := self.wait_for_hold()):
            return waiting
        if account.hold_since or account.streak > account.patience:
            probe = probes.choose(account, self.with_room(), now)
            due = [probe] if probe else []
        else:
            due = self.next_in_line(connected + 1)
        if not due:
            return self.idle()
        return self.claim(due, min(connected, 1) if account.is_being_refused else connected)

    def with_room(self) -> MailQuerySet:
        """Without the priorities that have used their share of a cap, if any other mail is due."""
        full = [p for p in Priority.values if self.routes.is_full(self.account, p)]
        others = self.mails.exclude(priority__in=full)
        return others if full and others.due(self.now).exists() else self.mails

    def next_in_line(self, count: int) -> list[Mail]:
        due = list(self.mails.due(self.now)[:count])
        if not (due and due[0].refused_at):
            return due
        # Or the further tries of many bad addresses would keep good mail waiting.
        is_recent = Q(not_before__gt=self.now - GIVES_WAY_FOR) & Q(not_before__gt=F("queued_at"))
        others = self.mails.due(self.now).exclude(is_recent, refused_at__isnull=False)
        retries = self.mails.due(self.now).refused().filter(is_recent, priority=due[0].priority)
        if not retries[refusals.MANY_MAILS - 1 :].exists():
            others = others.filter(priority=due[0].priority)
        return list(others[:count]) or due

    def wait_for_hold(self) -> Step | None:
        account, now = self.account, self.now
        if account.hold_login != holds.login_fingerprint():
            account.hold_login, account.hold_until = holds.login_fingerprint(), now
        if probes.rests_on_mail(account) and not self.mails.pending().exists():
            return self.idle()
        if (probe_at := probes.next_probe_at(account, self.with_room(), now)) > now:
            return self.until(probe_at, held=True)
        if account.fails_before_mail:
            # This sender makes the probe. Others must not try the same password beside it.
            account.hold_until = now + holds.CAUTIOUS_WAIT
            return self.until(now, due=True)
        if account.claimed and not has_slow_probe(account, now):
            return self.until(now + PROBE_POLL, due=True)
        return None

    def idle(self) -> Step:
        account = self.account
        soonest = next_due(self.mails)
        if account.hold_since and not account.claimed:
            if soonest:
                account.hold_until = soonest
            elif not self.routes.is_covered(account):
                # No mail is left to probe with, and no spare would send the next one. The streak
                # stays, so the next refusal holds the account again.
                account.clear_hold()
        goes_on = account.claimed or (soonest and soonest - self.now < BACKLOG_GAP)
        if not (goes_on or account.is_being_refused):
            account.forget_cycles()
        times = [soonest]
        if account in self.routes.spares:
            held = (other.hold_since for other in self.routes.accounts if other.hold_since)
            times += [
                since + TAKE_OVER_AFTER for since in held if since + TAKE_OVER_AFTER > self.now
            ]
        return self.until(min(filter(None, times), default=None), held=bool(account.hold_since))

    def claim(self, due: list[Mail], most: int) -> Step:
        account, now, gate = self.account, self.now, self.routes.gate(self.account)
        first = gate.spaced_opening(due[0].priority, due[0].unsent)
        if first.is_far:
            # More urgent mail has a larger share of the cap, once it is due.
            soonest = next_due(self.mails.filter(priority__lt=due[0].priority, not_before__gt=now))
            return self.until(min(first.at, soonest or first.at), due=True, full=True)
        if first.at > now or not most:
            return self.until(first.at, due=True)
        if unwanted.cancel(self.queue, due[:most]):
            return self.until(now, due=True)

        taken = self.take(due[:most])
        if rest := due[len(taken) :]:
            # If none was taken, it is the room for a control that is lacking.
            opening = gate.spaced_opening(rest[0].priority, rest[0].unsent + (not taken))
            # After a full hour the next look comes at once, to find more urgent mail and to say so.
            step = self.until(now if opening.is_far else opening.at, due=True)
        elif account.is_being_refused:
            step = self.until(account.next_slot(now), due=True)
        else:
            step = self.idle()
        step.claims = taken
        return step

    def take(self, mails: list[Mail]) -> list[Claim]:
        """Claim as many of these, in order, as may go now."""
        account, now, gate = self.account, self.now, self.routes.gate(self.account)
        recipients, bodies = contents.recipients(mails), contents.packed_bodies(mails)
        taken: list[Claim] = []
        for mail in mails:
            addresses = contents.next_envelope(mail, recipients[mail.pk])
            good = control.choose(account, mail, addresses) if account.per_minute > 1 else ""
            opening = gate.opening(mail.priority, len(addresses) + bool(good))
            if opening.at > now or (taken and account.next_slot(now) > now + SAME_MOMENT):
                break
            good = good if opening.size > 1 else ""
            last = claims.account_of(self.queue, mail)
            refused_by = last.name if mail.refused_at else ""
            if last != account:
                mail.refused_at = None
            addresses = addresses[: opening.size - bool(good)]
            addressee = recipients[mail.pk][0].address
            taken.append(
                Claim(mail, addresses, account, now, bodies[mail.pk], good, addressee, refused_by)
            )
            account.claimed += taken[-1].size
            account.take_slot(now, len(addresses))
        claims.store(self.queue, taken)
        return taken


def next_due(mails: MailQuerySet) -> datetime | None:
    return mails.pending().order_by("not_before").values_list("not_before", flat=True).first()
