"""Mail that is no longer true. A wrong cancellation loses a mail, so when unsure, it is sent."""

from collections.abc import Callable
from typing import NamedTuple, Self

from mailqueue import database
from mailqueue.models import Mail, Recipient, Settings, State

REOPENED = ["pending", "processing", "on-hold"]
SOLD_OUT = "outofstock"
# For each status that a mail can announce, those that clearly take it back. The plugin is sent
# this too, for the mail that staff send directly.
REVERSALS = {
    "order": {
        "completed": [*REOPENED, "cancelled", "failed", "trash"],
        "cancelled": [*REOPENED, "completed"],
    },
    "product": {"instock": [SOLD_OUT]},
}
# An order's mail is cancelled. A product's waits, since its notifier will not write it again.
REASONS = {"order": "superseded", "product": "sold_out"}
# Gives the present status of what each of the mails is about, where it is known, by the mail's key.
Statuses = Callable[[list[Mail]], dict[int, str]]


class Announcement(NamedTuple):
    kind: str
    id: int
    status: str
    # The mail may say more than others of its kind, as each of an order's gift vouchers does.
    is_distinct: bool

    @classmethod
    def of(cls, mail: Mail) -> Self:
        kind, key, status, *marks = mail.announces.split(":")
        return cls(kind, int(key), status, "distinct" in marks)

    @property
    def subject(self) -> str:
        return f"{self.kind}:{self.id}"

    @property
    def reversals(self) -> list[str]:
        return REVERSALS.get(self.kind, {}).get(self.status, [])


def reasons(mails: list[Mail], settings: Settings, statuses: Statuses) -> dict[int, str]:
    """Why each of those mails that should not go now should not, by its key."""
    mails = [mail for mail in mails if is_checked(mail)]
    found = {}
    if settings.coalesce and (plain := [m for m in mails if not Announcement.of(m).is_distinct]):
        same = possible_twins(plain)
        found = {m.pk: "coalesced" for m in plain if any(is_newer_twin(twin, m) for twin in same)}
    return found | (reversed_among(mails, statuses) if settings.supersede else {})


def is_checked(mail: Mail) -> bool:
    """If someone may have the mail already, "cancelled" would tell staff what is not so."""
    has_begun = mail.doubts > 0 or mail.unsent < mail.recipient_count
    return bool(mail.announces) and not (mail.forced or has_begun)


def reversed_among(mails: list[Mail], statuses: Statuses) -> dict[int, str]:
    said = {mail.pk: Announcement.of(mail) for mail in mails}
    now = statuses([mail for mail in mails if said[mail.pk].reversals])
    return {pk: REASONS[said[pk].kind] for pk in now if now[pk] in said[pk].reversals}


def is_newer_twin(twin: Mail, mail: Mail) -> bool:
    """Whether it tells the same people the same, and waits or went while the mail waited."""
    # The shop's outbox can deliver a mail after one that it made later.
    is_newer = (twin.created_at, twin.pk) > (mail.created_at, mail.pk)
    if not is_newer or (twin.kind, twin.announces) != (mail.kind, mail.announces):
        return False
    if twin.finished_at:
        counts = twin.state == State.SENT and twin.finished_at >= mail.queued_at
    else:
        # One that the server has refused for good is only waiting for the evidence to fail it.
        counts = not twin.reply.startswith("5")
    return counts and reachable(twin) == reachable(mail)


def possible_twins(mails: list[Mail]) -> list[Mail]:
    """Found by the order or the address, which have an index, so that none walks the backlog."""
    said = {mail.announces for mail in mails}
    if all(mail.order_id for mail in mails):
        return database.load(Mail, order_id={mail.order_id for mail in mails}, announces=said)
    addresses = Recipient.objects.filter(mail__in=mails).values_list("address", flat=True)
    return list(Mail.objects.filter(announces__in=said, recipients__address__in=list(addresses)))


def reachable(mail: Mail) -> set[str]:
    recipients = Recipient.objects.filter(mail=mail).exclude(state=State.FAILED)
    return {address.lower() for address in recipients.values_list("address", flat=True)}
