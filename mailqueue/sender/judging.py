"""Decides what an envelope's refusals mean for the mail."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from mailqueue import limits, replies
from mailqueue.models import Gate
from mailqueue.queue import Claim
from mailqueue.replies import Reply, Verdict
from mailqueue.sender import blame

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

    if rejected := by_verdict[Verdict.REJECT]:
        outcome.rejected = set(rejected)
        reply = refused[rejected[0]]
        outcome.reason, outcome.reply = reply.own_fault or "rejected", str(reply)
    if unexplained:
        reply, reading = unexplained
        tried_before = str(mail.pk) in gate.suspects
        if blame.refused(gate, settings, mail, reply, reading):
            outcome.reason, outcome.reply = "held", str(reply)
            if not replies.is_about_session(reply):
                # It waits as long again as the hold has lasted, which lets others probe sooner.
                lasted = gate.now - (gate.hold_since or gate.now)
                outcome.not_before = gate.now + min(lasted, LONGEST_REST)
        else:
            put_off(gate, outcome, reply)
            outcome.gives_up = outcome.attempts >= settings.max_attempts and (
                tried_before or mail.watched
            )
    else:
        if some_accepted:
            blame.passed(gate, claim)
        if deferred := by_verdict[Verdict.RETRY]:
            put_off(gate, outcome, refused[deferred[0]])
            outcome.gives_up = outcome.attempts >= settings.max_attempts
    if outcome.gives_up:
        outcome.reason = "out_of_attempts"
    if doubted := by_verdict[Verdict.DOUBT]:
        outcome.doubts += 1
        outcome.gives_up = outcome.doubts >= limits.MAX_DOUBTS
        outcome.reason = "out_of_doubts" if outcome.gives_up else "in_doubt"
        outcome.reply = str(refused[doubted[0]])
        outcome.not_before = gate.now + DOUBT_RETRY * outcome.doubts
    return outcome


def put_off(gate: Gate, outcome: Outcome, reply: Reply) -> None:
    wait = min(LONGEST_RETRY, FIRST_RETRY * (1 << min(outcome.attempts, 10)))
    outcome.attempts += 1
    outcome.not_before = gate.now + wait
    outcome.reason, outcome.reply = reply.own_fault or "deferred", str(reply)
