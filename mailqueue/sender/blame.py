"""Is a refusal the mail's fault or the account's? The fate of other mail is the evidence.

A mail whose refusal is unexplained is a suspect until some mail passes. Several suspects in a
row mean that the account is at fault, and the queue is held. A mail that is refused time and
again while others pass is at fault itself. This guards against misread replies both ways.
"""

from datetime import timedelta
from enum import Enum, auto

from mailqueue import holds, queue, replies
from mailqueue.models import Event, Gate, HoldReason, Mail, Settings, Suspicion
from mailqueue.queue import Claim
from mailqueue.replies import Reading, Reply, Verdict

SAME_REPLY_STREAK = 3
ANY_REPLY_STREAK = 10
# A mail that passes later than this after a refusal says nothing about it.
EVIDENCE_LIFE = timedelta(minutes=2)
RECENT_EVENTS = 200
ACCOUNT_FAULTS = {Verdict.THROTTLE: HoldReason.THROTTLE, Verdict.TRANSPORT: HoldReason.TRANSPORT}


class Fault(Enum):
    ACCOUNT = auto()
    UNDECIDED = auto()
    MAIL_FOR_NOW = auto()
    MAIL_FOR_GOOD = auto()


def refused(gate: Gate, settings: Settings, mail: Mail, reply: Reply, reading: Reading) -> Fault:
    """Weigh a refusal that may be the account's, and hold the queue if it is."""
    reason = ACCOUNT_FAULTS.get(reading.verdict)
    if reason and replies.is_about_session(reply):
        holds.impose(gate, settings, reason, reply)
        return Fault.ACCOUNT
    if mail.suspicion == Suspicion.PROVED and not gate.hold_since:
        return Fault.MAIL_FOR_NOW

    gist, earlier = replies.gist(str(reply)), gate.suspects
    if is_news := mail.pk not in gate.suspect_keys:
        now = gate.now.timestamp()
        suspect = {"mail": mail.pk, "gist": gist, "at": now, "verdict": reading.verdict}
        gate.suspects = [*earlier, suspect]
    # A mail that others have outlasted once needs a second refusal, its own or another's.
    is_believed = reason and (mail.suspicion == Suspicion.NONE or earlier)
    if gate.hold_since or is_believed or is_streak(gate, gist):
        fallback = HoldReason(gate.hold_reason or HoldReason.TRANSPORT)
        holds.impose(gate, settings, reason or fallback, reply, is_news=is_news)
        return Fault.ACCOUNT
    if reason or (is_news and mail.suspicion == Suspicion.NONE):
        return Fault.UNDECIDED
    if reading.verdict == Verdict.REJECT and not earlier and not others_got(gist, mail):
        return Fault.MAIL_FOR_GOOD
    return Fault.MAIL_FOR_NOW


def is_streak(gate: Gate, gist: str) -> bool:
    gists = [suspect["gist"] for suspect in gate.suspects]
    return gists.count(gist) >= SAME_REPLY_STREAK or len(gists) >= ANY_REPLY_STREAK


def others_got(gist: str, mail: Mail) -> bool:
    """A limit that frees a slot now and then refuses one mail in a row, but many in all."""
    recent = Event.objects.order_by("-pk").values_list("mail", "reply")[:RECENT_EVENTS]
    return any(pk != mail.pk and replies.gist(reply) == gist for pk, reply in recent)


def passed(gate: Gate, claim: Claim) -> None:
    """The server took a mail, so the account works now."""
    if not claim.settings.server_accepted_at:
        Settings.objects.update(server_accepted_at=gate.now)
    if gate.hold_since and not claim.is_probe:
        # It was already on its way when another sender was refused.
        return
    others = [suspect for suspect in gate.suspects if suspect["mail"] != claim.mail.pk]
    gate.suspects = []
    if gate.hold_since:
        # The account may only just have recovered, so only beginning a second hold proves a fault.
        keys = [suspect["mail"] for suspect in others]
        queue.suspect(keys[:1], at_most=Suspicion.PROVED)
        queue.suspect(keys[1:], at_most=Suspicion.SOME)
        queue.make_due(gate, keys)
        holds.lift(gate, claim.settings)
        return
    for suspect in others:
        if suspect["at"] > (gate.now - EVIDENCE_LIFE).timestamp():
            queue.suspect([suspect["mail"]], at_most=Suspicion.PROVED)
            if suspect["verdict"] == Verdict.REJECT:
                queue.make_due(gate, [suspect["mail"]])
            elif suspect["verdict"] == Verdict.THROTTLE:
                holds.forget_throttle(gate)
