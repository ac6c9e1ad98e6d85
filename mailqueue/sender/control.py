"""The control: an address known to be good, named after a refusal to show whose fault that is."""

from dataclasses import replace
from datetime import datetime, timedelta

from mailqueue.models import Account, Kind, Mail, Recipient, Stage, State
from mailqueue.smtp import hints
from mailqueue.smtp.envelope import Result
from mailqueue.smtp.replies import Reply

MAILS_TO_LOOK_AT = 200
CHOICES = 10
LONGEST_SEND = timedelta(minutes=20)
TRUSTED_IN_A_ROW = 3


def choose(account: Account, mail: Mail, recipients: list[str]) -> str:
    """An address that the account delivered to lately, if this attempt needs one."""
    in_a_run = account.streak >= account.patience and account.refused_stage == Stage.RCPT
    if not (account.accepted_at and (in_a_run or mail.refused_stage == Stage.RCPT)):
        return ""
    ended = Mail.objects.filter(
        account=account, finished_at__lte=account.accepted_at + LONGEST_SEND
    )
    if not all(map(mail.is_local, recipients)):
        ended = ended.exclude(kind__in=Kind.TO_THE_SHOP)
    latest = list(ended.order_by("-finished_at").values_list("pk", flat=True)[:MAILS_TO_LOOK_AT])
    # The mail's own other recipients count too, if they have it already.
    reached = Recipient.objects.filter(mail__in=[*latest, mail.pk], state=State.SENT)
    own = {to.lower() for to in recipients}
    good = [
        address
        for address in dict.fromkeys(reached.order_by("-pk").values_list("address", flat=True))
        if address.isascii() and address.lower() not in own
        if all(can_vouch(mail, address, to) for to in recipients)
    ]
    # Another one each time, in case one has died since.
    return good[max(0, account.streak - 1) % min(len(good), CHOICES)] if good else ""


def can_vouch(mail: Mail, accepted: str, refused: str) -> bool:
    """A host that relays nothing may still take mail for the shop's own domain."""
    return mail.is_local(refused) or not mail.is_local(accepted)


def weigh(account: Account, mail: Mail, result: Result, now: datetime) -> Result:
    """The result, with nobody singled out by an acceptance that proves too little."""
    if not result.singled_out:
        return result
    if accepted := [to for to, reply in result.replies.items() if reply.stage > Stage.RCPT]:
        singled = {to for to in result.singled_out if any(can_vouch(mail, a, to) for a in accepted)}
        return replace(result, singled_out=singled)
    if not (unsure := [reply for reply in result.replies.values() if could_be_limit(reply)]):
        return result
    # Some hosts limit only new addresses, and the control is an old one.
    account.blamed_by_control += 1
    is_sent_in_part = mail.unsent < mail.recipient_count
    others_passed = is_sent_in_part or account.has_accepted_since(mail.refused_at)
    has_misled = account.has_relented(unsure[0].code, now) and account.has_doubted_control(now)
    if not has_misled and (others_passed or account.blamed_by_control <= TRUSTED_IN_A_ROW):
        return result
    if account.blamed_by_control > TRUSTED_IN_A_ROW:
        account.control_doubted_at = now
    return replace(result, passed=Stage.MAIL, singled_out=set())


def could_be_limit(reply: Reply) -> bool:
    return reply.is_permanent and not hints.speaks_of_no_such_recipient(reply)
