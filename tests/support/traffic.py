"""A shop's mail as it comes in a day, in travelled time, and how late the server got it."""

import random

from tests.support.factories import MailFactory

DOMAINS = ["seznam.example", "gmail.example", "centrum.example", "firma.example"]


class Traffic:
    """A mail's name begins its subject and its address, so that a host can tell it by either."""

    def __init__(self, drain, clock, server):
        self.wait, self.clock, self.server = drain, clock, server
        self.start, self.chance = clock.timestamp(), random.Random(1)
        self.made = {}

    @property
    def seconds(self):
        return self.clock.timestamp() - self.start

    def mail(self, name="good", kind="customer_completed_order", bcc=(), to=None):
        subject = f"{name}{len(self.made)}"
        to = to or f"{subject}@{self.chance.choice(DOMAINS)}"
        self.made[subject, to] = self.clock.timestamp()
        return MailFactory(to=to, recipients=[to, *bcc], kind=kind, subject=subject)

    def order(self, bcc=(), name="good"):
        self.mail("admin", "new_order", to="admin@example.cz")
        return self.mail(name, "customer_processing_order", bcc)

    def bulk(self, count, name="good", **fields):
        return [self.mail(name, **fields) for _ in range(count)]

    def received_within(self, seconds):
        return [m for m in self.server.received if self.clock.timestamp() - m.at < seconds]

    def longest_delay(self):
        """In seconds, of the good mail. All of it must have arrived."""
        arrivals = {
            (m.subject, to): m.at for m in self.server.received[::-1] for to in m.recipients
        }
        good = {key: at for key, at in self.made.items() if key[0].startswith("good")}
        assert not good.keys() - arrivals.keys()
        return max(arrivals[key] - at for key, at in good.items())
