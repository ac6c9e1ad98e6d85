"""Takes blame off mail once the account turns out to have been the cause."""

from datetime import datetime, timedelta

from django.db.models import Q

from mailqueue.models import Account, Mail, Recipient, Stage, State, Tally
from mailqueue.queue import timeline
from mailqueue.sender import control
from mailqueue.sender.refusals import unexplained
from mailqueue.sender.waits import RESTS_AFTER
from mailqueue.smtp.replies import Reply, code_of

# Longer than a mail is kept trying.
FORGIVES_FOR = timedelta(hours=30)


def follow_hold(account: Account, now: datetime) -> None:
    """One of the refused mails goes next, to show if the cause was they or the account."""
    refused = unexplained(account).filter(suspected=False)
    refused.filter(doubts__gte=RESTS_AFTER, not_before__gt=now).update(not_before=now)
    mail = refused.order_by("pk").first()
    if mail and not account.slowed_seconds:
        Mail.objects.filter(pk=mail.pk).update(not_before=mail.queued_at)


def note_relenting(account: Account, mail: Mail, now: datetime) -> None:
    """A mail that the account had refused has passed, so that code is no proof against any."""
    code = code_of(mail.reply)
    if not mail.unexplained_since:
        # A control had blamed it. After a 4xx, or only once, that is no contradiction.
        if not (code >= 500 and mail.reason == "deferred"):
            return
        account.control_doubted_at = now
    doubted_at, relented_at = account.control_doubted_at, account.relented_at
    is_newly_doubted = doubted_at and relented_at and doubted_at > relented_at
    is_news = is_newly_doubted or not account.has_relented(code, now)
    account.relented_code, account.relented_at = code, now
    if is_news:
        requeue_failed(account, code, now)
    # If this mail was blamed wrongly, others will have been.
    if is_news or mail.suspected or mail.doubts >= RESTS_AFTER:
        suspects = unexplained(account).filter(Q(suspected=True) | Q(doubts__gte=RESTS_AFTER))
        keys = [pk for pk, reply in suspects.values_list("pk", "reply") if code_of(reply) == code]
        Mail.objects.filter(pk__in=keys).update(suspected=False, attempts=0, not_before=now)


def requeue_failed(account: Account, code: int, now: datetime) -> None:
    failed = Mail.objects.filter(account=account).failed_since(now - FORGIVES_FOR).retryable()
    reasons = ["rejected", "partly_refused", "out_of_doubts"]
    for mail in failed.filter(reason__in=reasons):
        said = Reply(Stage.RCPT, code_of(mail.reply), mail.reply)
        by_control = account.has_doubted_control(now) and control.could_be_limit(said)
        if said.code != code or not (mail.unexplained_since or by_control):
            continue
        recipients = Recipient.objects.filter(mail=mail, state=State.FAILED, reply=mail.reply)
        if unsent := recipients.update(state=State.PENDING):
            Tally.undo([(mail.state, mail.finished_at)])
            Mail.objects.filter(pk=mail.pk).update(
                state=State.PENDING, reason="refused", unsent=unsent, finished_at=None
            )
            timeline.add([mail.pk], now, "forgiven")
