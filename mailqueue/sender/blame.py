"""Is a refusal the mail's fault or the account's? The next mail's fate is the evidence.

A mail whose refusal is unexplained becomes a suspect. If several are refused in a row, the
account is at fault: the queue is held and they are excused. If another mail passes, the
fault was theirs. This guards against misread replies in both directions.
"""

from datetime import timedelta

from mailqueue import holds, log, queue, replies
from mailqueue.models import Gate, HoldReason, Mail, Settings, State
from mailqueue.queue import Claim
from mailqueue.replies import Reading, Reply, Verdict

SAME_REPLY_STREAK = 3
ANY_REPLY_STREAK = 10
# A mail that passes later than this after a refusal says nothing about it.
EVIDENCE_LIFE = timedelta(minutes=2)
ACCOUNT_FAULTS = {Verdict.THROTTLE: HoldReason.THROTTLE, Verdict.TRANSPORT: HoldReason.TRANSPORT}


def refused(gate: Gate, settings: Settings, mail: Mail, reply: Reply, reading: Reading) -> bool:
    """Weigh a refusal that may be the account's. True if the queue is now held for it."""
    reason = ACCOUNT_FAULTS.get(reading.verdict)
    if reason and replies.is_about_session(reply):
        holds.impose(gate, settings, reason, reply)
        return True

    is_news = str(mail.pk) not in gate.suspects
    suspect = {
        "gist": replies.gist(reply),
        "at": gate.now.timestamp(),
        "for_good": reading.verdict == Verdict.REJECT,
        "watched": mail.watched,
    }
    gate.suspects = gate.suspects | {str(mail.pk): suspect}
    if not gate.hold_since:
        if mail.watched or not (reason or is_streak(gate, mail)):
            return False
        queue.excuse(keys(gate))
    fallback = HoldReason(gate.hold_reason or HoldReason.TRANSPORT)
    holds.impose(gate, settings, reason or fallback, reply, is_news=is_news)
    return True


def is_streak(gate: Gate, mail: Mail) -> bool:
    gists = [suspect["gist"] for suspect in gate.suspects.values() if not suspect["watched"]]
    same = gists.count(gate.suspects[str(mail.pk)]["gist"])
    return same >= SAME_REPLY_STREAK or len(gists) >= ANY_REPLY_STREAK


def passed(gate: Gate, claim: Claim) -> None:
    """The server took a mail, so the account works now."""
    mail, settings = claim.mail, claim.settings
    if not settings.server_accepted_at:
        Settings.objects.update(server_accepted_at=gate.now)
    if gate.hold_since and not claim.is_probe:
        # It was already on its way when another sender was refused.
        return
    others = {int(pk): suspect for pk, suspect in gate.suspects.items() if int(pk) != mail.pk}
    gate.suspects = {}
    if gate.hold_since:
        # The account may only just have recovered, so this convicts nobody.
        queue.make_due(gate, others, watched=True)
        holds.lift(gate, settings)
    elif others:
        recent = (gate.now - EVIDENCE_LIFE).timestamp()
        guilty = [
            pk for pk, suspect in others.items() if suspect["for_good"] and suspect["at"] > recent
        ]
        for other in Mail.objects.pending().filter(pk__in=guilty):
            queue.end(gate, Mail.objects.filter(pk=other.pk), State.FAILED, "rejected")
            log.error("rejected", mail_id=other.pk, reply=other.reply)


def keys(gate: Gate) -> list[int]:
    return [int(pk) for pk in gate.suspects]
