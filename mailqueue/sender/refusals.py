"""Gathers the evidence on an envelope's refusals, and applies the blame to mail and account."""

from datetime import datetime, timedelta

from mailqueue import clock
from mailqueue.accounts import holds
from mailqueue.models import Account, Mail, MailQuerySet, QueueState, Stage, State
from mailqueue.sender import blame
from mailqueue.sender.blame import Blame, Evidence
from mailqueue.smtp.envelope import Result
from mailqueue.smtp.replies import Reply, code_of

FIRST_RETRY = timedelta(minutes=1)
LONGEST_RETRY = timedelta(hours=4)
HOPELESS_AFTER = timedelta(hours=25)
MANY_MAILS = 3
RETRY_SHARE = 0.2
# Each try of a mail with this many doubts may be one more copy, so the waits grow eightfold.
RESTS_AFTER = 2
LONGEST_REST = timedelta(hours=16)


def apply(queue: QueueState, account: Account, mail: Mail, result: Result) -> set[str]:
    """Set the mail's state, reason and next try. Returns the recipients who fail."""
    refused = {to: reply for to, reply in result.replies.items() if not reply.is_acceptance}
    blames = {to: blame_for(account, mail, result, to, queue.now) for to in refused}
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
        mail.not_before = queue.now + wait(account, mail, reply, whose, queue.now)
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


def blame_for(account: Account, mail: Mail, result: Result, to: str, now: datetime) -> Blame:
    reply = result.replies[to]
    if reply.is_about_session:
        return Blame.UNKNOWN
    is_final = reply.is_permanent or reply.is_doubt or reply.own_fault == "needs_smtputf8"
    if is_explained(result, to):
        return blame.decide(
            Evidence(is_final, True, is_first=not (mail.refused_at or reply.own_fault))
        )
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
        is_final,
        others_passed=account.has_accepted_since(mail.refused_at, relayed=relayed),
        suspected=mail.suspected and code_of(mail.reply) == reply.code,
        is_hopeless=is_hopeless,
        server_relents=relents,
        is_held=bool(account.hold_since or (relents and account.slowed_seconds)),
        in_a_row=bool(account.refused_at) and not account.has_accepted_since(account.refused_at),
    )
    return blame.decide(evidence)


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


def affordable_wait(account: Account) -> timedelta:
    """If all refused mail is tried this often, that takes its share of the hour and the day."""
    longer = account.windows()[1:]
    if not longer:
        return timedelta()
    count = Mail.objects.refused().filter(account=account).count()
    return count * max(window.length / window.cap for window in longer) / RETRY_SHARE


def wait(account: Account, mail: Mail, reply: Reply, whose: Blame, now: datetime) -> timedelta:
    # A mail that is blamed is about to fail, unless such doubts have been seen to pass.
    is_open = whose == Blame.UNKNOWN or account.has_relented(reply.code, now)
    # A host that is known to have a limit hangs up on all that is past it.
    if reply.is_doubt and mail.doubts >= RESTS_AFTER and is_open and not account.has_advice(now):
        return clock.back_off(FIRST_RETRY, LONGEST_REST, doublings=3 * (mail.doubts - 1))
    if whose == Blame.UNKNOWN:
        # A control can settle a refusal for good at once. One for now needs time to pass.
        has_control = account.accepted_at and reply.stage == Stage.RCPT and reply.is_permanent
        was_envelope_full = account.accepted_at and not account.streak
        is_paced = account.last_cycle_sent and account.has_relented(reply.code, now)
        return timedelta() if has_control or was_envelope_full or is_paced else FIRST_RETRY
    if whose == Blame.AGAIN and not mail.unexplained_since:
        return timedelta()
    doublings = max(0, mail.attempts - 1)
    back_off = max(
        clock.back_off(FIRST_RETRY, LONGEST_RETRY, doublings=doublings),
        clock.back_off(FIRST_RETRY, affordable_wait(account), doublings=2 * doublings),
    )
    if mail.unexplained_since and not account.has_relented(reply.code, now):
        # If a limit refused it for that long, the limit gets as long again to lift.
        return max(back_off, min(now - mail.unexplained_since, LONGEST_RETRY))
    return back_off
