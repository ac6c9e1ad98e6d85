"""Looks after what no sender will: abandoned claims, mail too old to send, a drained queue."""

import time
from typing import NamedTuple

from mailqueue import clock, controls, log, queue
from mailqueue.models import Gate, Mail, Settings

# After a database outage every claim looks expired. The living renew theirs in this time.
SECOND_LOOK_SECONDS = 2


class Reaped(NamedTuple):
    claims: int
    aged_out: int


def reap(*, every_claim: bool = False) -> Reaped:
    claims = take_back_claims(every_claim=every_claim)
    with Gate.locked() as gate:
        # A claimed row that someone deleted by hand would otherwise take up allowance for ever.
        gate.claimed = sum(Mail.objects.claimed().values_list("claim_size", flat=True))
    too_old = Mail.objects.too_old(clock.now(), Settings.load().max_age)
    if aged_out := queue.cancel(too_old, "aged_out"):
        log.warning("mails_aged_out", count=aged_out)
    controls.finish_draining()
    return Reaped(claims, aged_out)


def take_back_claims(*, every_claim: bool = False) -> int:
    if not every_claim:
        if not Mail.objects.abandoned(clock.now()).exists():
            return 0
        time.sleep(SECOND_LOOK_SECONDS)
    with Gate.locked() as gate:
        mails = Mail.objects.claimed() if every_claim else Mail.objects.abandoned(gate.now)
        return sum(queue.take_back(gate, mail) for mail in mails.order_by("claim_expires_at"))
