"""Finds all the mail that is to a person, about them, or names them."""

import math
import time
from collections.abc import Iterable, Iterator

from mailqueue import addresses
from mailqueue.models import Mail, MailQuerySet
from mailqueue.models.search import Customer
from mailqueue.queue import bodies, body_index, clues, word_index, words
from mailqueue.queue.person import Person


class OutOfTime(Exception):
    """The index is far behind, as after an upgrade, or very many mails name the person."""


def mails(person: Person, seconds: float = math.inf) -> set[int]:
    """Their keys. Raises OutOfTime."""
    return Search(person, seconds).run()


class Search:
    def __init__(self, person: Person, seconds: float) -> None:
        self.person, self.deadline = person, time.monotonic() + seconds

    def run(self) -> set[int]:
        person = self.person
        keys = person.addressed() | person.as_customer.keys()
        if person.is_the_shop:
            return keys
        if not body_index.refresh(self.deadline - time.monotonic()):
            raise OutOfTime
        keys |= (person.with_copies - person.carbon_copies) | self.in_subjects()
        keys |= self.in_bodies(known=keys | person.carbon_copies)
        names = {name for mails in self.batches(keys) for name in person.names(mails)}
        keys |= self.at_their_street(names, known=keys)
        return keys | self.in_the_same_orders(names, known=keys)

    def in_subjects(self) -> set[int]:
        """Mail with a login link has no body left."""
        spellings = map(words.split, self.person.spellings)
        return {
            key
            for mails in self.batches(key for parts in spellings for key in word_index.find(parts))
            for key, subject in mails.values_list("pk", "subject")
            if self.person.mention.search(subject)
        }

    def in_bodies(self, known: set[int]) -> set[int]:
        texts = self.texts(body_index.candidates(self.person.spellings) - known)
        return {key for key, text in texts if self.person.mention.search(text)}

    def at_their_street(self, names: set[str], known: set[int]) -> set[int]:
        """Another customer's gift to them has their name and street, but no mail address."""
        streets = {
            street
            for _, text in self.texts(known)
            for name in names
            for address in self.person.spellings
            for street in clues.streets(text, name, address)
        }
        if not streets:
            return set()
        texts = self.texts(body_index.candidates(streets) - known)
        keys = {key for key, text in texts if any(map(clues.flat(text).__contains__, streets))}
        # A mother and her daughter can share both.
        theirs = set(map(clues.flat, names))
        customers = Customer.objects.filter(mail__in=keys).exclude(email="")
        return keys - {row.mail_id for row in customers if clues.flat(row.name) in theirs}

    def in_the_same_orders(self, names: set[str], known: set[int]) -> set[int]:
        """Within an order that concerns them, the name is enough."""
        if not names:
            return set()
        others: set[int] = set()
        for mails in self.batches(known):
            orders = set(mails.exclude(order_id=None).values_list("order_id", flat=True))
            others.update(Mail.objects.filter(order_id__in=orders).values_list("pk", flat=True))
        mention = addresses.mention(names)
        return {key for key, text in self.texts(others - known) if mention.search(text)}

    def texts(self, keys: Iterable[int]) -> Iterator[tuple[int, str]]:
        for mails in self.batches(keys):
            yield from bodies.texts(mails)

    def batches(self, keys: Iterable[int]) -> Iterator[MailQuerySet]:
        for mails in bodies.in_batches(keys):
            if time.monotonic() > self.deadline:
                raise OutOfTime
            yield mails
