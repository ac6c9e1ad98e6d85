"""One mail transaction: MAIL, RCPT, DATA and the body."""

import smtplib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from mailqueue import faults, mime
from mailqueue.replies import Reply, Stage
from mailqueue.smtp.session import COMMAND_TIMEOUT_SECONDS, reply_for, socket_of

# Giving up here puts a mail in doubt, so a slow content filter gets its time.
ANSWER_TIMEOUT_SECONDS = 300
WRITE_BYTES = 64 * 1024


@dataclass
class Result:
    """The reply that decided each recipient. One with no reply was simply not tried."""

    replies: dict[str, Reply] = field(default_factory=dict)
    # Recipients that the server may have counted against its limit.
    counted: int = 0


class Envelope:
    def __init__(self, client: smtplib.SMTP, sender: str, recipients: list[str]) -> None:
        self.client, self.sender, self.recipients = client, sender, recipients
        self.stage = Stage.MAIL
        self.result = Result()
        self.is_delivered = False

    def undecided(self) -> list[str]:
        return [to for to in self.recipients if to not in self.result.replies]

    def decide_the_rest(self, reply: Reply) -> None:
        self.result.replies |= dict.fromkeys(self.undecided(), reply)

    def send(self, message: bytes, may_finish: Callable[[], bool]) -> Result:
        try:
            data = mime.for_data_command(message)
            if self.offer(message):
                faults.reach(faults.Point.ENVELOPE_ACCEPTED)
                self.write(data, may_finish)
        except Exception as error:
            self.decide_the_rest(reply_for(self.stage, error))
        return self.result

    def offer(self, message: bytes) -> bool:
        """True if the server now awaits the body, for the recipients still undecided."""
        if not self.client.has_extn("smtputf8"):
            refusal = Reply(Stage.RCPT, 0, "", own_fault="needs_smtputf8")
            self.result.replies = {
                to: refusal for to in self.recipients if not (self.sender + to).isascii()
            }
        if not (recipients := self.undecided()):
            return False
        wanted = {
            "size": f"SIZE={len(message)}",
            "8bitmime": "" if message.isascii() else "BODY=8BITMIME",
            "smtputf8": "" if "".join([self.sender, *recipients]).isascii() else "SMTPUTF8",
        }
        options = [text for name, text in wanted.items() if text and self.client.has_extn(name)]
        answers = self.converse(
            [
                (Stage.MAIL, " ".join([f"MAIL FROM:<{self.sender}>", *options])),
                *((Stage.RCPT, f"RCPT TO:<{to}>") for to in recipients),
                (Stage.DATA, "DATA"),
            ]
        )
        if (answer := next(answers)).code != 250:
            self.decide_the_rest(answer)
            return False
        self.result.counted = len(recipients)
        for to in recipients:
            if (answer := next(answers)).code == 421:
                # The server is hanging up, so even those it had accepted get nothing.
                self.decide_the_rest(answer)
                return False
            if answer.code not in {250, 251, 252}:
                self.result.replies[to] = answer
        if self.undecided() and (answer := next(answers)).code != 354:
            self.decide_the_rest(answer)
        return bool(self.undecided())

    def write(self, data: bytes, may_finish: Callable[[], bool]) -> None:
        sock = socket_of(self.client)
        # The time-out is for each write, so that a large mail survives a slow line.
        starts = range(0, len(data), WRITE_BYTES)
        for start in starts[:-1]:
            sock.sendall(data[start : start + WRITE_BYTES])
        self.stage = Stage.END
        if not may_finish():
            return
        sock.sendall(data[starts[-1] :])
        faults.reach(faults.Point.BODY_SENT)
        sock.settimeout(ANSWER_TIMEOUT_SECONDS)
        answer = self.read()
        self.decide_the_rest(answer)
        sock.settimeout(COMMAND_TIMEOUT_SECONDS)
        self.is_delivered = answer.code == 250

    def converse(self, commands: list[tuple[Stage, str]]) -> Iterator[Reply]:
        """The reply to each command, in one round trip where the server allows PIPELINING."""
        lines = [f"{command}\r\n".encode() for _, command in commands]
        if pipelined := self.client.has_extn("pipelining"):
            self.client.send(b"".join(lines))
        for (stage, _), line in zip(commands, lines, strict=True):
            self.stage = stage
            if not pipelined:
                self.client.send(line)
            yield self.read()

    def read(self) -> Reply:
        code, text = self.client.getreply()
        if not 200 <= code < 600:
            raise smtplib.SMTPServerDisconnected("The server's answer is not SMTP")
        return Reply(self.stage, code, text.decode(errors="replace"))
