"""Mail that is no longer worth sending."""

from mailqueue.models import Mail, Settings


def reason(mail: Mail, settings: Settings) -> str | None:
    """Why this mail should be cancelled instead of sent, if it should. Under the gate's lock."""
    if mail.forced or not mail.announces:
        return None
    return "coalesced" if settings.coalesce and has_newer_twin(mail) else None


def has_newer_twin(mail: Mail) -> bool:
    twins = Mail.objects.waiting().filter(
        pk__gt=mail.pk, order_id=mail.order_id, kind=mail.kind, announces=mail.announces
    )
    return any(addresses(twin) == addresses(mail) for twin in twins)


def addresses(mail: Mail) -> set[str]:
    return {recipient.address.lower() for recipient in mail.recipients.all()}
