"""Looks after what no sender will: abandoned claims, mail too old to send, a drained queue."""

import time
from typing import NamedTuple

from mailqueue import clock, log, outages
from mailqueue.models import Mail, Mode, QueueState, Worker
from mailqueue.queue import claims, controls, finishing

# After a database outage every claim looks expired. Living senders renew theirs in this time.
SECOND_LOOK_SECONDS = outages.LONGEST_PAUSE_SECONDS + 2


class Reaped(NamedTuple):
    claims: int = 0
    aged_out: int = 0
    had_mail: bool = False


def reap(*, every_claim: bool = False) -> Reaped:
    queue = QueueState.read(Worker)
    newest = Mail.objects.waiting().order_by("-waiting_since")
    queued_at = newest.values_list("queued_at", flat=True).first()
    queue.distrust_future(queued_at, queue.beside(Worker).heartbeat_at)
    is_claimed = any(account.claimed for account in queue.accounts.values())
    if not (queued_at or is_claimed or queue.settings.mode == Mode.DRAINING):
        return Reaped()

    taken_back = take_back_claims(every_claim=every_claim)
    with QueueState.locked() as queue:
        # A claimed row that someone deleted by hand would otherwise take up allowance for ever.
        claimed = list(Mail.objects.claimed().values_list("account", "claim_size"))
        for account in queue.accounts.values():
            account.claimed = sum(size for key, size in claimed if key == account.pk)
        too_old = Mail.objects.too_old(queue.now, queue.settings.max_age)
    if aged_out := finishing.cancel(too_old, "aged_out"):
        log.warning("mails_aged_out", count=aged_out)
    if queue.settings.mode == Mode.DRAINING:
        controls.finish_draining()
    return Reaped(taken_back, aged_out, had_mail=bool(queued_at))


def take_back_claims(*, every_claim: bool = False) -> int:
    if not every_claim:
        if not Mail.objects.abandoned(clock.now()).exists():
            return 0
        time.sleep(SECOND_LOOK_SECONDS)
    with QueueState.locked() as queue:
        mails = Mail.objects.claimed() if every_claim else Mail.objects.abandoned(queue.now)
        return sum(claims.take_back(queue, mail) for mail in mails.order_by("claim_expires_at"))
