"""What an account's connections have shown of how many its host allows at once."""

from dataclasses import dataclass, field

from mailqueue.sender.channel import Channel
from mailqueue.smtp.envelope import Result


@dataclass
class Growth:
    # The highest rank of a connection on which mail has passed. Until any has, a second
    # connection could only repeat a wrong login.
    proved: int = 0
    # The mails that extra connections have refused since then.
    excused: set[int] = field(default_factory=set)
    # The next claim is for such a mail, so it is left to a connection that works.
    awaits_retry: bool = False

    @property
    def may_go_on(self) -> bool:
        return bool(self.proved) and not self.awaits_retry

    def is_extra(self, channel: Channel) -> bool:
        """Mail has passed, but never with this many connections."""
        return channel.rank > self.proved > 0

    def note_acceptance(self, channel: Channel) -> None:
        if channel.rank > self.proved:
            self.proved, self.excused = channel.rank, set()

    def may_excuse(self, channel: Channel) -> bool:
        """Some hosts refuse an extra connection only at its first mail."""
        is_new = channel.claim and channel.claim.mail.pk not in self.excused
        return bool(is_new) and self.is_extra(channel) and channel.had_first_mail_refused

    def excuse(self, channels: list[Channel]) -> bool:
        """Their refusals count as no try. True at the second, since one may be a bad mail."""
        for channel in channels:
            channel.result = Result(counted=channel.result.counted)
        self.excused.update(channel.claim.mail.pk for channel in channels if channel.claim)
        self.awaits_retry = True
        return len(self.excused) > 1
