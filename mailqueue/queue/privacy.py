"""Erases one person. The ledger names nobody, so erasing frees no allowance."""

from django.db.models import Q

from mailqueue import database, log
from mailqueue.models import LogEntry, QueueState, Recipient, Shop, State
from mailqueue.queue import carbon_copies, claims, dead_addresses, finishing, mentions, word_index
from mailqueue.queue.bodies import in_batches
from mailqueue.queue.person import Person

# A browser or the plugin waits for the answer, and the plugin for 15 seconds at most.
SECONDS_IN_A_REQUEST = 8
SECONDS_TO_INDEX_AGAIN = 0.5


def erase(address: str, actor: str = "", keys: set[int] | None = None) -> int:
    """Erase the person here and in the shop's outbox, and return the number of mails here.

    `keys` are their mails, if those have been found already. Raises ValueError for what is not
    an address.
    """
    person = Person(address)
    tell_the_shop(person)
    return delete(person, mentions.mails(person) if keys is None else keys, actor)


def tell_the_shop(person: Person) -> None:
    # For its own address, the shop would drop all the mail that it has not posted yet.
    if not person.is_the_shop:
        Shop.note_erasure(person.address)


def delete(person: Person, keys: set[int], actor: str) -> int:
    """Delete these mails, and all else that names the person."""
    keys = keys | carbon_copies.take_off(person)
    lines, addresses = log_lines(person, keys), all_addresses(person)
    with QueueState.locked() as queue:
        for account in queue.accounts.values():
            account.hold_reply = person.mention.sub("…", account.hold_reply)
    count = 0
    for mails in in_batches(keys):
        with QueueState.locked() as queue:
            for mail in mails.claimed():
                claims.take_back(queue, mail)
            finishing.finish(queue, mails.pending(), State.CANCELLED, "erased")
            LogEntry.objects.filter(mail__in=list(mails.values_list("pk", flat=True))).delete()
            count += finishing.delete(mails)
    for line in lines:
        LogEntry.objects.filter(pk=line.pk).delete()
    for address in addresses:
        dead_addresses.forget(address)
    # Or the next search would wait for this.
    word_index.refresh(SECONDS_TO_INDEX_AGAIN)
    if count or lines or person.carbon_copies:
        log.info("person_erased", actor=actor, count=count)
    return count


def all_addresses(person: Person) -> set[str]:
    """With those that they mistyped, which give their name as plainly."""
    found = {person.address}
    for mails in in_batches(set() if person.is_the_shop else person.with_copies):
        alone = Recipient.objects.filter(mail__in=mails.filter(recipient_count=1))
        found.update(alone.values_list("address", flat=True))
    return found


def log_lines(person: Person, keys: set[int]) -> list[LogEntry]:
    """Those that name the person, other than the lines of these mails."""
    domain = person.domain
    similar = LogEntry.objects.filter(Q(reply__icontains=domain) | Q(values__icontains=domain))
    return [
        line
        for batch in database.batches(similar)
        for line in LogEntry.objects.filter(pk__in=batch)
        if line.mail_id not in keys and person.is_named_in(line)
    ]


def has_traces(person: Person) -> bool:
    """Whether there is anything to erase besides whole mails."""
    dead = dead_addresses.rows_of(person.address)
    return bool(person.carbon_copies or dead or log_lines(person, set()))
