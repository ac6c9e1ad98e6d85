"""Records what came of claims: each recipient, each mail, the ledger, and any hold."""

import copy
import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from mailqueue import crash_points, database, log
from mailqueue.accounts import ceiling, holds, ledger
from mailqueue.models import (
    Account,
    Kind,
    Mail,
    QueueState,
    Recipient,
    Stage,
    State,
    TimelineEntry,
)
from mailqueue.queue import claims, dead_addresses, restore
from mailqueue.queue.claims import Claim
from mailqueue.sender import control, forgiving, refusals
from mailqueue.smtp import hints
from mailqueue.smtp.envelope import Result
from mailqueue.smtp.replies import Reply


def record(attempts: Sequence[tuple[Claim, Result]]) -> int:
    """In one transaction. Returns how many of the mails are now sent."""
    with QueueState.locked() as queue:
        sent = Recorder(queue).record(attempts)
        crash_points.reach(crash_points.Point.OUTCOME_UNCOMMITTED)
    restore.remember(queue.now)
    return sent


class Recorder:
    """Collects the changes of a batch, so that mails which fared alike share their statements."""

    def __init__(self, queue: QueueState) -> None:
        self.queue = queue
        self.mails: list[tuple[Mail, Mail]] = []
        self.recipients: dict[int, dict[str, Any]] = {}
        self.timeline: list[tuple[int, str, str, str]] = []

    def record(self, attempts: Sequence[tuple[Claim, Result]]) -> int:
        queue, counted = self.queue, Counter[str]()
        queue.last_attempt_at = max(queue.now, queue.last_attempt_at or queue.now)
        standing = recipients_by_claim([claim.mail.pk for claim, _ in attempts])
        for claim, answered in attempts:
            # An account that was removed meanwhile has no record left to keep.
            account = queue.accounts.get(claim.account.name) or copy.copy(claim.account)
            result = control.weigh(account, claim, answered, queue.now)
            counted[account.name] += result.counted
            self.note_progress(account, claim, result)
            if recipients := standing.get((claim.mail.pk, claim.mail.claim_token)):
                self.settle(account, claim, recipients, result)
            elif accepted := result.acceptances:
                reply = next(iter(accepted.values()))
                claims.record_late_delivery(queue, claim.mail.pk, list(accepted), reply)
        claims.release(queue, self.mails)
        database.update_each(Recipient, self.recipients)
        names = ["mail_id", "code", "reply", "values"]
        database.insert(TimelineEntry, names, self.timeline, at=queue.now)
        for name, account in queue.accounts.items():
            if counted[name]:
                ledger.record(account, counted[name], queue.now)
        return sum(mail.state == State.SENT for _, mail in self.mails)

    def note_progress(self, account: Account, claim: Claim, result: Result) -> None:
        queue, mail = self.queue, claim.mail
        if result.passed:
            by_control, was_held = bool(result.singled_out), account.hold_since
            holds.note_progress(account, result.passed, claim.at, queue.now, by_control=by_control)
            if was_held and not account.hold_since:
                forgiving.follow_hold(account, queue.now)
        if result.passed != Stage.END:
            return
        if (refuser := queue.accounts.get(claim.refused_by)) and not claim.is_part_of_refused:
            forgiving.note_relenting(refuser, mail, queue.now)
        account.accepted_at = max(claim.at, account.accepted_at or claim.at)
        if any(map(claim.is_customer, result.acceptances)):
            account.relayed_at = account.accepted_at
        if account.relayed_at in {None, account.accepted_at}:
            account.blamed_by_control = 0
        ceiling.note_acceptance(
            account, len(result.acceptances), queue.now, first_try=not mail.reply
        )
        if account.name == Account.MAIN:
            queue.settings.server_accepted_at = queue.settings.server_accepted_at or queue.now
        if mail.kind == Kind.TEST:
            account.tested_domains = sorted({*account.tested_domains, mail.from_domain})

    def settle(
        self, account: Account, claim: Claim, recipients: list[Recipient], result: Result
    ) -> None:
        mail, accepted = copy.copy(claim.mail), result.acceptances
        mail.state, mail.reason = State.PENDING, ""
        is_refused, is_test = len(accepted) < len(result.replies), mail.kind == Kind.TEST
        failing: set[str] = set()
        if accepted and not claim.is_part_of_refused:
            mail.forget_refusals()
        if is_refused and is_test:
            mail.state, mail.reason = State.CANCELLED, "test_failed"
            mail.reply = str(next(iter(result.replies.values())))
        elif is_refused:
            failing = refusals.apply(self.queue, account, claim, result, mail)
        for to in recipients:
            if (reply := result.replies.get(to.address)) and to.state != State.SENT:
                self.mark(
                    to, reply, fails=to.address in failing, is_sure=to.address in result.singled_out
                )
        mail.follow_recipients([to.state for to in recipients])
        self.mails.append((claim.mail, mail))

        acceptance = next(iter(accepted.values()), "")
        if mail.state == State.SENT:
            self.note(mail, "sent", acceptance)
        elif accepted:
            self.note(mail, "sent_in_part", acceptance, recipients=", ".join(accepted))
        if mail.reason:
            self.note(mail, mail.reason, mail.reply)

    def mark(self, to: Recipient, reply: Reply, *, fails: bool, is_sure: bool) -> None:
        if reply.is_about_session:
            return
        to.state = State.SENT if reply.is_acceptance else State.FAILED if fails else State.PENDING
        self.recipients[to.pk] = {
            "state": to.state,
            "reply": "" if reply.is_acceptance else str(reply),
        }
        if fails and is_sure and hints.speaks_of_no_such_recipient(reply):
            dead_addresses.remember(to.address, self.queue.now)

    def note(self, mail: Mail, code: str, reply: str, **values: str) -> None:
        """Write the mail's timeline, and the log if staff would want to know."""
        self.timeline.append((mail.pk, code, reply, json.dumps(values)))
        if mail.state == State.FAILED and code == mail.reason:
            log.error(code, mail_id=mail.pk, reply=reply)
        elif code in {"deferred", "in_doubt", "internal_error"}:
            log.warning(code, mail_id=mail.pk, reply=reply)
        else:
            log.debug(self.queue.settings, code, mail_id=mail.pk, reply=reply, **values)


def recipients_by_claim(keys: list[int]) -> dict[tuple[int, str], list[Recipient]]:
    """By each mail's key and the token of its present claim, so a lost claim finds none."""
    rows = database.run(
        f"SELECT claim_token, {database.columns(Recipient)} FROM {database.table(Recipient)}"
        f" JOIN {database.table(Mail)} mail ON mail.id = mail_id"
        f" WHERE mail_id IN ({database.places(keys)})",
        keys,
    )
    tokens = {recipient_key: token for token, recipient_key, *_ in rows}
    found: dict[tuple[int, str], list[Recipient]] = {}
    for to in database.instances(Recipient, (row[1:] for row in rows)):
        found.setdefault((to.mail_id, tokens[to.pk]), []).append(to)
    return found
