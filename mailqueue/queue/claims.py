"""A sender's claim on a mail. All but `renew` run under the queue's lock."""

import copy
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from mailqueue import clock, database, limits, log
from mailqueue.accounts import ledger
from mailqueue.models import Account, Level, Mail, QueueState, Recipient, State, Tally
from mailqueue.queue import finishing, timeline

LIFE = timedelta(seconds=60)
UNCLAIMED = {"claim_token": "", "claim_size": 0, "claim_expires_at": None}
# What an attempt can change about its mail.
RESULT_FIELDS = [
    *("state", "reason", "reply", "unsent", "attempts", "doubts", "crashes", "not_before"),
    *("refused_stage", "refused_at", "unexplained_since", "suspected"),
]


@dataclass(frozen=True)
class Claim:
    """The right to send one envelope through one account."""

    mail: Mail
    recipients: list[str]
    account: Account
    at: datetime
    # The message as a zlib stream; empty if it is lost.
    packed: bytes = b""
    # An address to name if every recipient is refused. The claim has allowance for it.
    control: str = ""
    # The mail's first recipient, whether or not in this envelope.
    addressee: str = ""
    # The name of the account that refused its last try, if any did.
    refused_by: str = ""

    @property
    def is_part_of_refused(self) -> bool:
        """If this envelope passes, the refusal may still hold for the recipients who are left."""
        return self.mail.goes_one_by_one and self.mail.unsent > len(self.recipients)

    def is_customer(self, address: str) -> bool:
        """A further recipient is mostly the shop's archive, at whatever domain."""
        return address == self.addressee and not self.mail.is_local(address)

    @property
    def size(self) -> int:
        return len(self.recipients) + bool(self.control)


def store(queue: QueueState, claims: list[Claim], life: timedelta = LIFE) -> None:
    """Mark the mails as claimed. The caller has added their sizes to their account's `claimed`."""
    token, expires_at = secrets.token_hex(8), queue.now + life
    changes = {}
    for claim in claims:
        changes[claim.mail.pk] = values = {
            "state": State.SENDING,
            "account_id": claim.account.pk,
            "claim_token": token,
            "claim_size": claim.size,
            "claim_expires_at": expires_at,
        }
        vars(claim.mail).update(values)
    database.update_each(Mail, changes)


def renew(mail: Mail) -> bool:
    row = Mail.objects.filter(pk=mail.pk, claim_token=mail.claim_token)
    return bool(row.update(claim_expires_at=clock.now() + LIFE))


def account_of(queue: QueueState, mail: Mail) -> Account:
    accounts = {account.pk: account for account in queue.accounts.values()}
    return accounts.get(mail.account_id or 0, queue.main)


def release(queue: QueueState, mails: Iterable[tuple[Mail, Mail]]) -> None:
    """End claims that still stand. Each pair is a mail as it was claimed, and with its result."""
    changes = {}
    ended: dict[str, list[Mail]] = {}
    for before, mail in mails:
        changed = [name for name in RESULT_FIELDS if getattr(mail, name) != getattr(before, name)]
        finished_at = None if mail.state == State.PENDING else queue.now
        result = {name: getattr(mail, name) for name in changed}
        changes[mail.pk] = result | UNCLAIMED | {"finished_at": finished_at}
        account = account_of(queue, before)
        account.claimed = max(0, account.claimed - before.claim_size)
        if finished_at:
            ended.setdefault(mail.state, []).append(mail)
    database.update_each(Mail, changes)
    for state, group in ended.items():
        with_link = [mail.pk for mail in group if mail.has_login_link]
        finishing.count_finished(queue, state, len(group), with_link)


def take_back(queue: QueueState, claimed: Mail) -> bool:
    """End a claim, read under this lock, whose sender is gone. It may have delivered the mail."""
    mail = copy.copy(claimed)
    mail.doubts, mail.crashes, mail.reply = mail.doubts + 1, mail.crashes + 1, ""
    gives_up = mail.crashes >= limits.MAX_CRASHES
    mail.state = State.FAILED if gives_up else State.PENDING
    mail.reason = "out_of_doubts" if gives_up else "in_doubt"
    release(queue, [(claimed, mail)])
    ended_at = min(queue.now, mail.claim_expires_at or queue.now)
    ledger.record(account_of(queue, mail), mail.claim_size, ended_at)
    timeline.add([mail.pk], queue.now, mail.reason)
    log.write(Level.ERROR if gives_up else Level.WARNING, mail.reason, mail_id=mail.pk)
    return True


def record_late_delivery(queue: QueueState, pk: int, accepted: list[str], reply: str) -> None:
    """A sender that had lost its claim delivered after all, so nobody need send that again."""
    recipients = list(Recipient.objects.filter(mail=pk))
    reached = {
        to.pk: {"state": State.SENT, "reply": ""} for to in recipients if to.address in accepted
    }
    database.update_each(Recipient, reached)
    row = Mail.objects.filter(pk=pk).exclude(state__in=[State.SENDING, State.SENT])
    if not (before := row.first()):
        return
    mail = copy.copy(before)
    mail.follow_recipients([State.SENT if to.pk in reached else to.state for to in recipients])
    if mail.state == before.state:
        row.update(unsent=mail.unsent)
    else:
        Tally.undo([(before.state, before.finished_at)])
        release(queue, [(before, mail)])
        timeline.add([pk], queue.now, mail.reason or "sent", reply=reply)
