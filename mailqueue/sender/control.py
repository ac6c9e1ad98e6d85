"""The control: an address known to be good, named after a refusal to show whose fault that is."""

from dataclasses import replace
from datetime import datetime, timedelta

from mailqueue.models import Account, Kind, Mail, Recipient, Stage, State
from mailqueue.queue.claims import Claim
from mailqueue.smtp import hints
from mailqueue.smtp.envelope import Result
from mailqueue.smtp.replies import Reply, code_of

MAILS_TO_LOOK_AT = 200
CHOICES = 10
LONGEST_SEND = timedelta(minutes=20)
TRUSTED_IN_A_ROW = 3


def choose(account: Account, mail: Mail, recipients: list[str]) -> str:
    """An address that the account delivered to lately, if this attempt needs one."""
    in_a_run = account.streak >= account.patience and account.refused_stage == Stage.RCPT
    is_open = mail.refused_stage == Stage.RCPT and not is_put_off_alone(mail)
    if not (account.accepted_at and (in_a_run or is_open)):
        return ""
    ended = Mail.objects.filter(
        account=account, finished_at__lte=account.accepted_at + LONGEST_SEND
    )
    is_relayed = not all(map(mail.is_local, recipients))
    if is_relayed:
        ended = ended.exclude(kind__in=Kind.TO_THE_SHOP)
    latest = list(ended.order_by("-finished_at").values_list("pk", flat=True)[:MAILS_TO_LOOK_AT])
    # The mail's own other recipients count too, if they have it already.
    rows = list(Recipient.objects.filter(mail__in=[*latest, mail.pk]).order_by("-pk"))
    if is_relayed:
        addressees = {to.mail_id: to for to in rows}.values()
        rows = [to for to in addressees if not mail.is_local(to.address)]
    own = {to.lower() for to in recipients}
    reached = dict.fromkeys(to.address for to in rows if to.state == State.SENT)
    good = [address for address in reached if address.isascii() and address.lower() not in own]
    # Another one each time, in case one has died since.
    return good[max(0, account.streak - 1) % min(len(good), CHOICES)] if good else ""


def is_put_off_alone(mail: Mail) -> bool:
    """Another address has passed where its own was put off. Asking again would only cost."""
    return mail.reason == "deferred" and not mail.unexplained_since and mail.reply.startswith("4")


def weigh(account: Account, claim: Claim, result: Result, now: datetime) -> Result:
    """The result, with those singled out whom the evidence really points to."""
    mail, replies = claim.mail, result.replies
    if is_put_off_alone(mail) and not claim.control:
        as_before = (Stage.RCPT, code_of(mail.reply))
        same = {to for to, reply in replies.items() if (reply.stage, reply.code) == as_before}
        return replace(result, singled_out=same)
    if not result.singled_out:
        return result
    if accepted := [to for to, reply in replies.items() if reply.stage > Stage.RCPT]:
        # A host that relays nothing may still take the shop's own mail.
        relays = any(map(claim.is_customer, accepted))
        singled = {to for to in result.singled_out if relays or mail.is_local(to)}
        return replace(result, singled_out=singled)
    if not (unsure := [reply for reply in replies.values() if could_be_limit(reply)]):
        return result
    # Some hosts limit only new addresses, and the control is an old one.
    account.blamed_by_control += 1
    is_relayed = not all(map(mail.is_local, replies))
    others_passed = claim.addressee not in replies or account.has_accepted_since(
        mail.refused_at, relayed=is_relayed
    )
    has_misled = account.has_relented(unsure[0].code, now) and account.has_doubted_control(now)
    if not has_misled and (others_passed or account.blamed_by_control <= TRUSTED_IN_A_ROW):
        return result
    if account.blamed_by_control > TRUSTED_IN_A_ROW:
        account.control_doubted_at = now
    return replace(result, passed=Stage.MAIL, singled_out=set())


def could_be_limit(reply: Reply) -> bool:
    return reply.is_permanent and not hints.speaks_of_no_such_recipient(reply)
