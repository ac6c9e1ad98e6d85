"""Reads a bounce: which mail it quotes, and what it says of each recipient."""

import hashlib
import logging
import re
from contextlib import suppress
from email import message_from_bytes
from email.message import Message
from functools import cached_property

from flufl.bounce import all_failures

from mailqueue import addresses, limits, mime
from mailqueue.bounces import quoted, signs, statuses
from mailqueue.bounces.reports import Event, Report
from mailqueue.smtp.hints import any_of

logging.getLogger("flufl.bounce").setLevel(logging.CRITICAL)

# A notice comes before the mail that it returns, which may be very large.
MAX_BYTES = 256 * 1024
MAX_NOTICE_LENGTH = 10_000
# Where a notice in plain text ends, and the headers of the returned mail begin.
QUOTE = re.compile(r"(?im)^[ \t>]*(Received|Return-Path|DKIM-Signature|From|Date:.*\n[ \t>]*To):")
NEXT_RECIPIENT = re.compile(r"^(?=[ \t]*<?[^\s@]{1,64}@\S+(?::|\s*$))", re.MULTILINE)
STILL_TRYING = any_of(
    r"warning (message )?only|only a (temporary|warning)|not (yet been|been yet) delivered",
    r"(do not|don't|no) (need|have) to re-?send|will (keep|continue) (trying|to try)",
    r"will (be )?retr(y|ied)|attempts will continue|has been delayed",
)


class Notice:
    def __init__(self, data: bytes) -> None:
        data = mime.with_crlf(data[:MAX_BYTES])
        self.is_bounce = signs.looks_like_bounce(data)
        self.data = quoted.unwrapped(data)

    @cached_property
    def message(self) -> Message:
        return message_from_bytes(self.data)

    def message_id(self) -> str:
        return quoted.message_id(self.message, self.data)

    def recipients(self) -> list[str]:
        return " ".join(self.recognised).split()[: limits.MAX_RECIPIENTS]

    def reports_on(self, recipients: list[str]) -> list[Report]:
        """Its text may greet or list other recipients than those that its statuses name."""
        in_statuses = " ".join(map(statuses.named_in, self.blocks))
        named = [to for to in recipients if addresses.mention([to]).search(in_statuses)]
        is_settled = named and len(self.blocks) == 1
        return list(filter(None, map(self.report_on, named if is_settled else recipients)))

    def report_on(self, address: str) -> Report | None:
        """What it says of this recipient, if anything."""
        mention = addresses.mention([address])
        if block := self.status_of(mention):
            event = statuses.event_of(block)
            return self.report(event, address, self.reason_in(block, mention)) if event else None
        # An out-of-office reply can come from a postmaster too.
        if mention.search(" ".join(mime.headers(self.data, "From"))):
            return None
        delayed, failed = self.recognised
        if mention.search(delayed):
            return self.report(Event.DELAYED, address, self.text_at(mention))
        if mention.search(failed) or (mention.search(self.text) and not self.blocks):
            is_delay = STILL_TRYING.search(" ".join(self.text.split()))
            event = Event.DELAYED if is_delay else Event.FAILED
            return self.report(event, address, self.text_at(mention))
        return None

    def status_of(self, mention: re.Pattern[str]) -> Message | None:
        for block in self.blocks:
            if mention.search(statuses.named_in(block)):
                return block
        # A server that has rewritten the address may give the original in its text alone.
        if len(self.blocks) == 1 and mention.search(self.text):
            [block] = self.blocks
            rewritten = statuses.named_in(block).rpartition(";")[2].strip(" <>")
            return None if addresses.mention([rewritten]).search(self.text) else block
        return None

    def reason_in(self, block: Message, mention: re.Pattern[str]) -> str:
        """Exim gives a diagnostic only for another server's reply, and explains the rest above."""
        said = block["Diagnostic-Code"] or f"{block['Status'] or ''} {self.text_at(mention)}"
        return re.sub(r"^[\w-]+;", "", str(said))

    def report(self, event: Event, address: str, said: str) -> Report:
        # A bounce's headers differ between the mailbox and a pipe, but for its Message-ID.
        body = self.data.removeprefix(mime.head(self.data))
        identity = mime.message_id(self.data) or hashlib.sha256(body).hexdigest()
        return Report(event, address, said, identity)

    @cached_property
    def blocks(self) -> list[Message]:
        """Failures first, since a report can also give a recipient's earlier delay."""
        return sorted(
            statuses.blocks(self.message), key=lambda b: statuses.event_of(b) != Event.FAILED
        )

    @cached_property
    def recognised(self) -> tuple[str, str]:
        """The delayed and the failed addresses that flufl.bounce finds in other forms."""
        delayed, failed = "", " ".join(mime.headers(self.data, "X-Failed-Recipients"))
        # Its detectors trip over some damaged messages, in many ways.
        with suppress(Exception):
            found = [b" ".join(group).decode() for group in all_failures(self.message)]
            delayed, failed = found[0], f"{failed} {found[1]}"
        return delayed, failed

    @cached_property
    def text(self) -> str:
        """The notice's own words, without the mail that it returns."""
        parts = (p for p in statuses.own_parts(self.message) if not p.is_multipart())
        return QUOTE.split(next(map(mime.text_of, parts), "")[:MAX_NOTICE_LENGTH])[0]

    def text_at(self, mention: re.Pattern[str]) -> str:
        """The passage about one recipient."""
        passages = NEXT_RECIPIENT.split(self.text)
        return "".join(filter(mention.search, passages[1:])) or self.text
