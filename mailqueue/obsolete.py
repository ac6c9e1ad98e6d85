"""Mail that is no longer worth sending. A wrong cancellation is lost mail, so doubt means send."""

from mailqueue import shop
from mailqueue.models import Mail, MailQuerySet, Recipient, Settings, State

REOPENED = {"pending", "processing", "on-hold"}
# For each order status that a mail can announce, those that clearly take it back.
REVERSALS = {"completed": REOPENED, "cancelled": REOPENED | {"completed"}}


def reason(mail: Mail, settings: Settings) -> str | None:
    """Why this mail should be cancelled instead of sent, if it should."""
    if mail.forced or not mail.announces or has_begun(mail):
        return None
    if settings.supersede and is_reversed(mail):
        return "superseded"
    if settings.coalesce and has_newer_twin(mail):
        return "coalesced"
    return None


def has_begun(mail: Mail) -> bool:
    """Someone may have the mail already, so "cancelled" would tell staff what is not so."""
    return mail.doubts > 0 or mail.unsent < mail.recipient_count


def is_reversed(mail: Mail) -> bool:
    subject, key, state = mail.announces.split(":")
    if subject != "order" or state not in REVERSALS:
        return False
    return shop.order_status(int(key)) in REVERSALS[state]


def has_newer_twin(mail: Mail) -> bool:
    """Whether a later mail tells the same people the same, and waits or went while this one did."""
    # Nearly always there is none, and asking for keys alone costs a third as much.
    keys = [pk for pk in announcing_the_same(mail).values_list("pk", flat=True) if pk != mail.pk]
    if not keys:
        return False
    twins = [
        twin
        for twin in Mail.objects.filter(pk__in=keys)
        if twin.kind == mail.kind
        # The shop's outbox can deliver a mail after one that it made later.
        and (twin.created_at, twin.pk) > (mail.created_at, mail.pk)
        and (
            twin.finished_at is None
            or (twin.state == State.SENT and twin.finished_at >= mail.queued_at)
        )
    ]
    if not twins:
        return False
    own = reachable(mail)
    return any(reachable(twin) == own for twin in twins)


def announcing_the_same(mail: Mail) -> MailQuerySet:
    """Only one condition here has an index, so that no planner walks the whole backlog."""
    mails = Mail.objects.filter(announces=mail.announces)
    if mail.order_id:
        return mails.filter(order_id=mail.order_id)
    return mails.filter(recipients__address=mail.recipients.all()[0].address)


def reachable(mail: Mail) -> set[str]:
    recipients = Recipient.objects.filter(mail=mail).exclude(state=State.FAILED)
    return {address.lower() for address in recipients.values_list("address", flat=True)}
