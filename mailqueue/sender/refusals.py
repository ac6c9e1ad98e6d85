"""Gathers the evidence on an envelope's refusals, and applies the blame to mail and account."""

from datetime import datetime, timedelta

from mailqueue.accounts import holds
from mailqueue.models import Account, Mail, MailQuerySet, QueueState, Stage, State
from mailqueue.queue.claims import Claim
from mailqueue.sender import blame, control, waits
from mailqueue.sender.blame import Blame, Evidence
from mailqueue.smtp import hints
from mailqueue.smtp.envelope import Result
from mailqueue.smtp.replies import Reply, code_of

HOPELESS_AFTER = timedelta(hours=25)
MANY_MAILS = 3
SAMPLE = 50


def apply(
    queue: QueueState, account: Account, claim: Claim, result: Result, mail: Mail
) -> set[str]:
    """Set the mail's state, reason and next try. Returns the recipients who fail."""
    refused = {to: reply for to, reply in result.replies.items() if not reply.is_acceptance}
    blames = {to: blame_for(account, claim, result, to, queue.now) for to in refused}
    failing = {to for to in refused if blames[to] == Blame.FOR_GOOD}
    # The mail follows the refusal that leaves most open.
    to = min(refused, key=lambda to: (blames[to].value, -refused[to].stage))
    reply, whose = refused[to], blames[to]

    none_got_it, explained = result.passed != Stage.END, is_explained(result, to)
    counts_towards_hold = none_got_it and whose == Blame.UNKNOWN
    # A single refusal, with none before it lately, does not cost a mail its place.
    keeps_place = counts_towards_hold and is_isolated(account, mail, reply, queue.now)
    if counts_towards_hold:
        holds.note_refusal(account, reply, queue.now)
    elif none_got_it and not explained:
        account.refused_at = queue.now
    if reply.is_about_session:
        return set()
    mail.doubts += any(reply.is_doubt for reply in refused.values())
    refused_before = mail.refused_at
    remember(mail, reply, whose, explained, queue.now)
    mail.reason = reason(reply, whose, account)
    if not keeps_place:
        mail.not_before = queue.now + waits.after(reply, whose, account, mail, queue.now)
    if mail.reason == "held" and len(queue.accounts) > 1:
        # The hold paces this account. A wait renewed by each probe would hide it from a spare.
        mail.not_before = queue.now
    if whose == Blame.FOR_NOW and mail.attempts >= attempt_limit(queue, account, refused_before):
        mail.state, mail.reason = State.FAILED, "out_of_attempts"
    return failing


def attempt_limit(queue: QueueState, account: Account, refused_before: datetime | None) -> int:
    """Doubled while many mails are put off and none passes, as the account may be the cause."""
    is_alone = account.has_accepted_since(refused_before) or not has_many_refused(account)
    return queue.settings.max_attempts * (1 if is_alone else 2)


def is_isolated(account: Account, mail: Mail, reply: Reply, now: datetime) -> bool:
    is_again = account.refused_at and now - account.refused_at < holds.PATIENCE_LIFE
    return not (is_again or account.is_being_refused or mail.refused_at or reply.is_doubt)


def is_explained(result: Result, to: str) -> bool:
    return to in result.singled_out or bool(
        result.replies[to].own_fault and result.replies[to].stage >= Stage.MAIL
    )


def blame_for(account: Account, claim: Claim, result: Result, to: str, now: datetime) -> Blame:
    mail, reply = claim.mail, result.replies[to]
    if reply.is_about_session:
        return Blame.UNKNOWN
    is_final = reply.is_permanent or reply.is_doubt or reply.own_fault == "needs_smtputf8"
    is_kept = to == claim.addressee and must_outlast_limit(account, reply, now)
    if is_explained(result, to):
        is_first = not (mail.refused_at or reply.own_fault)
        return blame.decide(Evidence(is_final and not is_kept, singled_out=True, is_first=is_first))
    if result.passed == Stage.END:
        # The envelope was full, or the limit was reached within it. The next try will tell.
        return Blame.UNKNOWN
    since = mail.unexplained_since
    about = [to] if reply.stage == Stage.RCPT else result.replies
    relayed = reply.stage >= Stage.RCPT and not all(map(mail.is_local, about))
    relents = account.has_relented(reply.code, now)
    is_old = bool(since and now - since > HOPELESS_AFTER) and not relents
    stands_out = mail.suspected or account.has_accepted_since(since, relayed=relayed)
    is_hopeless = is_old and (stands_out or (is_final and not has_many_refused(account)))
    evidence = Evidence(
        is_final and not is_kept,
        others_passed=account.has_accepted_since(mail.refused_at, relayed=relayed),
        suspected=mail.suspected and code_of(mail.reply) == reply.code,
        is_hopeless=is_hopeless,
        server_relents=relents,
        is_held=bool(account.hold_since or (relents and account.slowed_seconds)),
        in_a_row=bool(account.refused_at) and not account.has_accepted_since(account.refused_at),
    )
    return blame.decide(evidence)


def must_outlast_limit(account: Account, reply: Reply, now: datetime) -> bool:
    """Some limits spare some addresses, and then all the evidence is against good mail.

    So the last of many that fail alike is kept trying for a day. If it passes, all are forgiven.
    """
    if not control.could_be_limit(reply):
        return False
    # What a spare refuses, the mail's own account may take once it is back.
    if account.is_spare or hints.speaks_of_limit(reply):
        return True
    alike = Mail.objects.filter(account=account, reply__startswith=str(reply.code))
    if not alike.failed_since(now - HOPELESS_AFTER)[MANY_MAILS - 2 :].exists():
        return False
    put_off = alike.refused().filter(reason="deferred").values_list("reply", flat=True)
    return hints.plain(str(reply)) not in map(hints.plain, put_off[:SAMPLE])


def unexplained(account: Account) -> MailQuerySet:
    return Mail.objects.refused().filter(account=account).exclude(unexplained_since=None)


def has_many_refused(account: Account) -> bool:
    """So many, with the mail in hand, that the account is the likelier cause."""
    others = Mail.objects.refused().filter(account=account)
    return others[MANY_MAILS - 2 :].exists()


def remember(mail: Mail, reply: Reply, whose: Blame, explained: bool, now: datetime) -> None:
    if whose == Blame.FOR_NOW:
        # The first refusal turns out to have been the mail's own as well.
        mail.attempts = max(mail.attempts, mail.unexplained_since is not None) + 1
    mail.suspected = not explained and whose != Blame.UNKNOWN
    mail.unexplained_since = None if explained else mail.unexplained_since or now
    mail.reply, mail.refused_stage, mail.refused_at = str(reply), reply.stage, now


def reason(reply: Reply, whose: Blame, account: Account) -> str:
    if reply.own_fault:
        return reply.own_fault
    if whose == Blame.FOR_GOOD:
        return "out_of_doubts" if reply.is_doubt else "rejected"
    if reply.is_doubt:
        return "in_doubt"
    if whose == Blame.FOR_NOW:
        return "deferred"
    return "held" if account.hold_since else "refused"
