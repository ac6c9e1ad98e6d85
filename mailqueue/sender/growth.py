"""What an account's connections have shown of how many its host allows at once."""

from dataclasses import dataclass, field

from mailqueue.sender.channel import Channel
from mailqueue.smtp.envelope import Result


@dataclass
class Growth:
    # The highest rank of a connection on which mail has passed. Until any has, a second
    # connection could only repeat a wrong login.
    proved: int = 0
    # How often an extra connection has refused its first mail since then.
    refusals: int = 0
    # Those mails, until their next try shows whose fault it was.
    excused: set[int] = field(default_factory=set)

    def is_extra(self, channel: Channel) -> bool:
        """Mail has passed, but never with this many connections."""
        return channel.rank > self.proved > 0

    def excuse(self, channel: Channel) -> None:
        """Some hosts refuse an extra connection only at its first mail. That was no try."""
        if channel.claim:
            channel.result = Result(counted=channel.result.counted)
            self.excused.add(channel.claim.mail.pk)
            self.refusals += 1

    def note_try(self, channel: Channel, mail_key: int) -> bool:
        """Returns whether an excused mail has proved to be a bad one."""
        if channel.result.acceptances and channel.rank > self.proved:
            self.proved, self.refusals = channel.rank, 0
        if not (channel.result.replies and mail_key in self.excused):
            return False
        self.excused.remove(mail_key)
        if is_bad := not channel.result.acceptances:
            self.refusals = 0
        return is_bad
