"""Records what came of a claim: the ledger, each recipient, the mail, and any hold."""

from collections import defaultdict

from mailqueue import faults, ledger, log, queue, replies, restore
from mailqueue.models import Event, Gate, Level, Recipient, State
from mailqueue.queue import Claim
from mailqueue.replies import Reply, Verdict
from mailqueue.sender import blame
from mailqueue.sender.judging import Outcome, judge
from mailqueue.smtp import Result


def record(claim: Claim, result: Result) -> str:
    """Returns the state in which this left the mail."""
    with Gate.locked() as gate:
        record_locked(gate, claim, result)
        faults.reach(faults.Point.OUTCOME_UNCOMMITTED)
    restore.remember(gate.now)
    return claim.mail.state


def record_locked(gate: Gate, claim: Claim, result: Result) -> None:
    mail = claim.mail
    gate.last_attempt_at = max(gate.now, gate.last_attempt_at or gate.now)
    verdicts = {reply: replies.read(reply).verdict for reply in set(result.replies.values())}
    accepted = [to for to, reply in result.replies.items() if verdicts[reply] == Verdict.ACCEPTED]
    refused = {to: reply for to, reply in result.replies.items() if to not in accepted}
    acceptance = str(result.replies[accepted[0]]) if accepted else ""

    went_at_first_try = len(accepted) == mail.recipient_count and not mail.reply
    if went_at_first_try and queue.release(gate, mail, State.SENT, reason="", unsent=0):
        blame.passed(gate, claim)
        tell(gate, claim, "sent", acceptance)
    else:
        queue.mark_recipients(mail, {(State.SENT, ""): accepted})
        if queue.is_claimed(mail):
            outcome = judge(gate, claim, refused, some_accepted=bool(accepted))
            settle(gate, claim, outcome, refused, accepted, acceptance)
        elif accepted:
            queue.settle_late(gate, mail, acceptance)
    # Last, so that a throttle's advice rests on what the server took before it.
    if result.counted:
        ledger.record(gate, result.counted, gate.now)


def settle(
    gate: Gate,
    claim: Claim,
    outcome: Outcome,
    refused: dict[str, Reply],
    accepted: list[str],
    acceptance: str,
) -> None:
    mail = claim.mail
    marks: dict[tuple[State, str], list[str]] = defaultdict(list)
    for to, reply in refused.items():
        marks[State.FAILED if to in outcome.rejected else State.PENDING, str(reply)].append(to)
    queue.mark_recipients(mail, marks)

    states = list(Recipient.objects.filter(mail=mail).values_list("state", flat=True))
    unsent = states.count(State.PENDING)
    reason, reply_text = outcome.reason, outcome.reply or mail.reply
    if set(states) == {State.SENT}:
        state, reason, reply_text = State.SENT, "", ""
    elif not unsent:
        state = State.FAILED
        reason = "partly_refused" if State.SENT in states else reason or "rejected"
    else:
        state = State.FAILED if outcome.gives_up else State.PENDING
    queue.release(
        gate,
        mail,
        state,
        reason=reason,
        reply=reply_text,
        unsent=unsent,
        attempts=outcome.attempts,
        doubts=outcome.doubts,
        not_before=outcome.not_before,
    )
    if state == State.SENT:
        tell(gate, claim, "sent", acceptance)
    elif accepted:
        tell(gate, claim, "sent_in_part", acceptance, recipients=", ".join(accepted))
    if reason:
        tell(gate, claim, reason, reply_text, failed=state == State.FAILED)


def tell(
    gate: Gate, claim: Claim, code: str, reply: str, *, failed: bool = False, **values: str
) -> None:
    """Write the mail's timeline, and the log if staff would want to know."""
    Event.objects.create(mail=claim.mail, at=gate.now, code=code, reply=reply, values=values)
    if failed or code in {"deferred", "in_doubt", "internal_error"}:
        level = Level.ERROR if failed else Level.WARNING
        log.write(level, code, mail_id=claim.mail.pk, reply=reply)
    else:
        log.debug(claim.settings, code, mail_id=claim.mail.pk, reply=reply, **values)
