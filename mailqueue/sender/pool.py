"""One account's connections: one, and more only while one cannot fill the cap."""

import math
from collections.abc import Collection
from functools import partial
from queue import SimpleQueue
from time import monotonic

from mailqueue import crash_points, outages
from mailqueue.accounts import logins
from mailqueue.models import Account, Stage
from mailqueue.sender import claiming, sessions
from mailqueue.sender.channel import Channel
from mailqueue.sender.claiming import Step
from mailqueue.sender.growth import Growth
from mailqueue.smtp import own_name
from mailqueue.smtp.connection import RECONNECT_SECONDS, Connection
from mailqueue.smtp.replies import Reply

CONNECT_AHEAD_SECONDS = 1
KEEP_IDLE_SECONDS = 60
# How soon a waiting sender notices what no wake-up has told it.
LOOK_SECONDS = 30
# Once every connection that the account may have has been this long over its mail, it is held.
JAMMED_SECONDS = 60
# If the password has just been changed, each of these is a wrong one.
LOGINS_AT_ONCE = 2


class Pool:
    """Its times are those of `monotonic`."""

    def __init__(self, name: str, finished: SimpleQueue[Channel]) -> None:
        self.name, self.finished = name, finished
        self.channels: list[Channel] = []
        # The last step, and when its wait is over. `must_look` says that it is out of date.
        self.step, self.open_at, self.must_look = Step(), math.inf, True
        self.looked_at = self.closed_at = -math.inf
        self.growth = Growth()
        self.own_name: str | None = None

    @property
    def ready(self) -> list[Channel]:
        return [channel for channel in self.channels if not channel.is_busy]

    @property
    def busy(self) -> list[Channel]:
        return [channel for channel in self.channels if channel.is_busy]

    @property
    def current(self) -> list[Channel]:
        """Those that hang, or are for a server that has since changed, must not be in the way."""
        return [c for c in self.channels if not (c.is_outdated or c.is_set_aside)]

    def look_at(self) -> float:
        if self.must_look:
            return -math.inf
        # Mail that is due needs a connection before another look can help.
        can_act = self.ready or not self.step.due
        return min(self.open_at if can_act else math.inf, self.looked_at + LOOK_SECONDS)

    def look(self) -> None:
        """Claim mail for the connections that are ready."""
        asked_at, ready, known = monotonic(), self.ready, self.step.account
        step = claiming.next_step(connected=len(ready), account=self.name, connected_as=known)
        if step.claims:
            crash_points.reach(crash_points.Point.CLAIM_COMMITTED)
        for channel, claim in zip(ready, step.claims, strict=False):
            channel.send(claim, asked_at)
        if known and not known.connects_like(step.account):
            self.retire_all()
        self.step, self.must_look, self.looked_at = step, False, monotonic()
        self.open_at = self.looked_at + (math.inf if step.wait is None else step.wait)

    def tend(self) -> None:
        """Close the connections that are not needed, and open one if it is."""
        for channel in self.ready:
            if self.step.held or channel.seconds > KEEP_IDLE_SECONDS:
                self.drop(channel)
        for channel in self.current:
            if self.has_fallen_silent(channel):
                channel.is_silent, server = True, channel.connection.server
                silence = Reply(Stage.CONNECT, 0, f"{server.host}:{server.port} ETIMEDOUT")
                self.refused(channel, silence)
                channel.is_set_aside = not channel.claim
        if self.step.account and self.connect_at() <= monotonic():
            self.connect(self.step.account)

    def has_fallen_silent(self, channel: Channel) -> bool:
        if channel.is_silent or not channel.is_stuck:
            return False
        if not channel.claim:
            return True
        is_jammed = all(other.seconds > JAMMED_SECONDS for other in self.current)
        is_full = len(self.current) >= self.step.most_connections
        return is_jammed and is_full and self.step.due

    def connect_at(self) -> float:
        channels = self.current
        is_waiting_for_token = not all(channel.has_login for channel in channels)
        if self.ready or self.must_look or not self.step.due or is_waiting_for_token:
            return math.inf
        if not channels:
            return self.open_at - CONNECT_AHEAD_SECONDS
        all_stuck = all(channel.claim and channel.is_stuck for channel in channels)
        may_grow = len(channels) < self.step.most_connections and (self.growth.proved or all_stuck)
        opening = sum(not channel.claim for channel in channels)
        return self.open_at if may_grow and opening < self.logins_at_once() else math.inf

    def logins_at_once(self) -> int:
        """At a host that has refused a connection, extra ones are opened one at a time."""
        was_refused = self.step.account and self.step.account.connection_refused_at
        return 1 if was_refused and len(self.current) >= self.growth.proved else LOGINS_AT_ONCE

    def connect(self, account: Account, *, new_token: bool = False) -> None:
        if self.own_name is None:
            self.own_name = own_name.find()
        lookup = logins.Lookup(account, new_token=new_token)
        connection = Connection(logins.address_of(account), self.own_name)
        channel = Channel(connection, lookup, self.finished, rank=len(self.current) + 1)
        self.channels.append(channel)
        self.log_in(channel)

    def log_in(self, channel: Channel) -> None:
        """Its thread waits for a token or for the server, so that other accounts go on."""
        try:
            # A new token must be stored, since the old one may no longer be renewable.
            server = outages.persistently(channel.lookup.poll)
        except logins.NoLogin as error:
            self.drop(channel)
            self.note_failure(channel, Reply(Stage.AUTH, 0, "", own_fault=error.args[0]))
            return
        if server:
            channel.connect(server, after_closing=monotonic() - self.closed_at < RECONNECT_SECONDS)
        else:
            channel.start(channel.lookup.wait)

    def excuse_extra(self, done: list[Channel]) -> None:
        extra = [c for c in self.channels if c in done and c.claim and self.growth.is_extra(c)]
        refused = [channel for channel in extra if channel.had_first_mail_refused]
        if refused and (count := self.working(but=refused)):
            for channel in refused:
                self.growth.excuse(channel)
            # One refusal may be chance.
            if self.growth.refusals > 1:
                outages.persistently(partial(sessions.allow_only, self.name, count))

    def take_back(self, channel: Channel) -> None:
        """The channel has finished its job, and any result has been recorded."""
        claim = channel.release()
        if not channel.has_login:
            self.log_in(channel)
            return
        if not channel.connection.client or channel.is_outdated:
            self.drop(channel)
        if claim and self.growth.note_try(channel, claim.mail.pk):
            outages.persistently(partial(sessions.allow_all, self.name))
        if channel.refusal:
            self.note_failure(channel, channel.refusal)
        elif not claim:
            self.must_look |= self.step.held
            channel.is_set_aside = False
            self.rank_by_login(channel)
        elif len(channel.result.acceptances) == claim.mail.unsent:
            # It may have ended a hold or a slowed backlog, or cleared other mail of suspicion.
            was_wary = claim.account.is_being_refused or claim.account.last_cycle_sent
            self.must_look |= bool(was_wary or claim.mail.reply)
        else:
            self.must_look = True

    def rank_by_login(self, channel: Channel) -> None:
        """The host counts sessions in the order in which they begin, not that of our dialling."""
        opening = [c for c in self.current if c.is_busy and not c.claim]
        first = min([channel, *opening], key=lambda c: c.rank)
        channel.rank, first.rank = first.rank, channel.rank

    def note_failure(self, channel: Channel, reply: Reply) -> None:
        """It could not begin a session."""
        if channel.is_outdated or (channel.is_set_aside and reply.stage < Stage.AUTH):
            return
        if reply.stage == Stage.AUTH and channel.has_old_token:
            # Only the provider can tell whether it was revoked before its time.
            self.connect(channel.lookup.account, new_token=True)
        else:
            self.refused(channel, reply)

    def refused(self, channel: Channel, reply: Reply) -> None:
        """If other connections work, the server only wants no more of them."""
        self.must_look, count = True, self.working()
        if self.growth.is_extra(channel):
            # Even a 5xx at the login may only mean too many sessions. If it came so late that the
            # others have closed, keep to as many as have worked before.
            is_hanging = any(c.is_stuck and not self.growth.is_extra(c) for c in self.current)
            count = count or (0 if is_hanging else self.growth.proved)
        elif reply.stage == Stage.AUTH and reply.is_permanent:
            self.retire_all()
            count = 0
        if count and not reply.own_fault:
            outages.persistently(partial(sessions.allow_only, self.name, count))
        else:
            self.growth = Growth()
            outages.persistently(partial(sessions.note_refusal, self.name, reply))

    def retire_all(self) -> None:
        self.growth = Growth()
        for channel in self.channels:
            channel.is_outdated = True
        for channel in self.ready:
            self.drop(channel)

    def working(self, but: Collection[Channel] = ()) -> int:
        others = (channel for channel in self.current if channel not in but)
        return sum(not c.is_busy or bool(c.claim and not c.is_stuck) for c in others)

    def drop(self, channel: Channel) -> None:
        self.channels.remove(channel)
        if not channel.refusal:
            self.closed_at = monotonic()
        channel.end()
