"""Finds the mail and the recipient that a report is about. Other people's mail matches nothing."""

from contextlib import suppress

from mailqueue.bounces import effects
from mailqueue.bounces.effects import StillSending
from mailqueue.bounces.notices import Notice
from mailqueue.bounces.reports import Report, Result
from mailqueue.models import Mail, Recipient, State, TimelineEntry
from mailqueue.queue.word_index import ACCEPTANCES

# Shorter text could be in an acceptance by chance.
SHORTEST_QUEUE_ID = 12
RECENT_MAILS = 500


def take_notice(data: bytes) -> Result:
    """Act on a message that may be a bounce. Raises StillSending."""
    notice = Notice(data)
    if not notice.is_bounce:
        return Result.NOT_A_BOUNCE
    # A message can be nested too deeply to parse.
    with suppress(RecursionError):
        for mail in mails_with(notice.message_id(), notice.recipients()):
            if reports := notice.reports_on([to.address for to in mail.recipients.all()]):
                return effects.apply(mail.pk, reports)
    return Result.NOT_OURS


def take_event(report: Report, message_id: str) -> Result:
    """Act on a provider's event. Raises StillSending."""
    for mail in mails_with(message_id.strip("<>"), [report.recipient]):
        if report.recipient.lower() in {to.address.lower() for to in mail.recipients.all()}:
            return effects.apply(mail.pk, [report])
    return Result.NOT_OURS


def mails_with(message_id: str, addresses: list[str]) -> list[Mail]:
    if not message_id:
        return []
    mails = Mail.objects.order_by("-pk").prefetch_related("recipients")
    queue_id = message_id.partition("@")[0]
    return list(
        mails.filter(message_id=message_id) or mails.filter(pk__in=accepted_as(queue_id, addresses))
    )


def accepted_as(queue_id: str, addresses: list[str]) -> list[int]:
    """Amazon SES replaces the Message-ID with the id that it gave when accepting the mail."""
    if len(queue_id) < SHORTEST_QUEUE_ID:
        return []
    spellings = {spelling for address in addresses for spelling in (address, address.lower())}
    recent = Recipient.objects.filter(address__in=spellings).order_by("-pk")[:RECENT_MAILS]
    keys = list(recent.values_list("mail", flat=True))
    # Asked first, or an acceptance could be recorded between the two questions.
    is_sending = Mail.objects.filter(pk__in=keys, state=State.SENDING).exists()
    accepted = TimelineEntry.objects.filter(mail__in=keys, code__in=ACCEPTANCES)
    found = [key for key, reply in accepted.values_list("mail", "reply") if queue_id in reply]
    if not found and is_sending:
        raise StillSending
    return found
