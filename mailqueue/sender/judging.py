"""Decides what an envelope's refusals mean for the mail."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from mailqueue import clock, limits, replies
from mailqueue.models import Gate, Mail
from mailqueue.queue import Claim
from mailqueue.replies import Reply, Verdict
from mailqueue.sender import blame
from mailqueue.sender.blame import Fault

FIRST_RETRY = timedelta(minutes=1)
LONGEST_RETRY = timedelta(hours=4)
LONGEST_REST = timedelta(minutes=30)
DOUBT_RETRY = timedelta(seconds=15)


@dataclass
class Outcome:
    """What becomes of the mail, unless no recipient is left to send to."""

    not_before: datetime
    attempts: int
    doubts: int
    reason: str = ""
    reply: str = ""
    gives_up: bool = False
    rejected: set[str] = field(default_factory=set)


def judge(gate: Gate, claim: Claim, refused: dict[str, Reply], *, some_accepted: bool) -> Outcome:
    mail, settings = claim.mail, claim.settings
    outcome = Outcome(mail.not_before, mail.attempts, mail.doubts)
    by_verdict: dict[Verdict, list[str]] = defaultdict(list)
    unexplained = None
    for to, reply in refused.items():
        reading = replies.read(reply)
        if replies.asks_for_smaller_envelope(reply) and some_accepted:
            continue
        if reading.verdict in blame.ACCOUNT_FAULTS or not (reading.recognised or some_accepted):
            unexplained = unexplained or (reply, reading)
        else:
            by_verdict[reading.verdict].append(to)

    if unexplained:
        reply, reading = unexplained
        fault = blame.refused(gate, settings, mail, reply, reading)
        if fault in {Fault.ACCOUNT, Fault.UNDECIDED}:
            outcome.reason = "held" if fault == Fault.ACCOUNT else "deferred"
            outcome.reply, outcome.not_before = str(reply), rest_until(gate, mail, reply)
        else:
            verdict = Verdict.REJECT if fault == Fault.MAIL_FOR_GOOD else Verdict.RETRY
            by_verdict[verdict] += [to for to in refused if refused[to] == reply]
    elif some_accepted:
        blame.passed(gate, claim)

    if rejected := by_verdict[Verdict.REJECT]:
        outcome.rejected = set(rejected)
        if not outcome.reason:
            reply = refused[rejected[0]]
            outcome.reason, outcome.reply = reply.own_fault or "rejected", str(reply)
    if (deferred := by_verdict[Verdict.RETRY]) and outcome.reason != "held":
        reply = refused[deferred[0]]
        outcome.attempts += 1
        outcome.gives_up = outcome.attempts >= settings.max_attempts
        outcome.reason = "out_of_attempts" if outcome.gives_up else reply.own_fault or "deferred"
        outcome.reply = str(reply)
        wait = clock.back_off(FIRST_RETRY, LONGEST_RETRY, doublings=mail.attempts)
        outcome.not_before = gate.now + wait
    if doubted := by_verdict[Verdict.DOUBT]:
        outcome.doubts += 1
        outcome.gives_up = outcome.doubts >= limits.MAX_DOUBTS
        outcome.reason = "out_of_doubts" if outcome.gives_up else "in_doubt"
        outcome.reply = str(refused[doubted[0]])
        outcome.not_before = gate.now + DOUBT_RETRY * outcome.doubts
    return outcome


def rest_until(gate: Gate, mail: Mail, reply: Reply) -> datetime:
    """A suspect stands back, so that the evidence can come from another mail."""
    if replies.is_about_session(reply):
        return mail.not_before
    if not gate.hold_since:
        return gate.now + FIRST_RETRY
    # As long again as the hold has lasted: alone in the queue, it probes ever more rarely.
    return max(
        gate.hold_until or gate.now, gate.now + min(gate.now - gate.hold_since, LONGEST_REST)
    )
