"""The erasures that may take longer than WordPress or a browser waits for an answer.

A request is stored first, and the sweep carries out whatever there was no time for.
"""

import time
from contextlib import suppress

from django.db.models import Max

from mailqueue.models import Mail
from mailqueue.models.search import ErasureRequest
from mailqueue.queue import carbon_copies, finishing, mail_sets, mentions, privacy
from mailqueue.queue.bodies import in_batches
from mailqueue.queue.person import Person

WORDPRESS = "WordPress"
SECONDS_IN_A_SYNC = 3
# This many are deleted in a few seconds.
MOST_MAILS_AT_ONCE = 2000


def accept(addresses: list[str]) -> None:
    """Those that WordPress asks for in its sync."""
    deadline = time.monotonic() + SECONDS_IN_A_SYNC
    for address in addresses:
        try:
            person = Person(address)
        except ValueError:
            # No mail can have been queued to what is not an address.
            continue
        request = store(person, person.addressed(), WORDPRESS)
        if (seconds := deadline - time.monotonic()) > 0:
            with suppress(mentions.OutOfTime):
                if len(keys := mentions.mails(person, seconds)) <= MOST_MAILS_AT_ONCE:
                    fulfil(request, person, keys)


def store(person: Person, keys: set[int], actor: str) -> ErasureRequest:
    """Those of these mails that are waiting are cancelled at once."""
    last_mail = Mail.objects.aggregate(last=Max("pk"))["last"] or 0
    request = ErasureRequest.objects.create(
        address=person.address, last_mail=last_mail, actor=actor
    )
    for mails in in_batches(keys | carbon_copies.take_off(person)):
        finishing.cancel(mails.pending(), "erased", actor)
    return request


def carry_out() -> None:
    for request in ErasureRequest.objects.order_by("pk"):
        person = Person(request.address)
        fulfil(request, person, mentions.mails(person))


def fulfil(request: ErasureRequest, person: Person, keys: set[int]) -> None:
    earlier = {key for key in keys if key <= request.last_mail}
    # A copy that staff have made since is no new order's mail.
    privacy.delete(person, keys & mail_sets.with_copies_and_originals(earlier), request.actor)
    request.delete()
