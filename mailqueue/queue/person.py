"""A person, known by an address, and the mail that went to them or is about them."""

from email.utils import getaddresses
from functools import cached_property

from django.db.models import Q

from mailqueue import addresses, mime
from mailqueue.models import Mail, MailQuerySet, Recipient, State
from mailqueue.models.log import Entry
from mailqueue.models.search import Customer
from mailqueue.queue import bodies, mail_sets, shop_address


class Person:
    def __init__(self, address: str) -> None:
        """Raises ValueError for what is not an address."""
        self.address = addresses.clean(address.strip()).lower()
        self.domain = addresses.domain(self.address)
        self.spellings = set(addresses.spellings(self.address))
        self.mention = addresses.mention(self.spellings)

    def is_(self, address: str) -> bool:
        return address.lower() in self.spellings

    def is_named_in(self, line: Entry) -> bool:
        return bool(self.mention.search(f"{line.reply} {line.values}"))

    @cached_property
    def received(self) -> set[int]:
        # Compared again here: MySQL takes jiri@ for jiří@, and SQLite does not take Š for š.
        like = Q(address__iexact=self.address)
        if not self.address.isascii():
            like = Q(address__iendswith=f"@{self.domain}")
        similar = Recipient.objects.filter(like).order_by().values_list("mail", "address")
        return {key for key, address in similar if self.is_(address)}

    @cached_property
    def with_copies(self) -> set[int]:
        """Mail that staff sent on to a corrected address is theirs under each address it had."""
        return mail_sets.with_copies_and_originals(self.received)

    @cached_property
    def carbon_copies(self) -> set[int]:
        """Mail that others still wait for, and that names the person only as its Cc or Bcc."""
        if self.is_the_shop:
            return set()
        return {
            key
            for mails in bodies.in_batches(self.received - self.as_customer.keys())
            for key, body in bodies.messages(Mail.objects.filter(pk__in=self.others_await(mails)))
            if not self.mention.search(bodies.readable(mime.without_copy_to(body, self.mention)))
        }

    def others_await(self, mails: MailQuerySet) -> set[int]:
        unsent = Recipient.objects.filter(mail__in=mails.waiting(), state=State.PENDING)
        return {key for key, to in unsent.values_list("mail", "address") if not self.is_(to)}

    def addressed(self) -> set[int]:
        """Those that they received, but for other people's mail of which they get a copy."""
        if not self.is_the_shop:
            return self.received - self.carbon_copies
        shared = Mail.objects.filter(recipient_count__gt=1).values_list("pk", flat=True)
        return self.received - set(shared)

    @cached_property
    def as_customer(self) -> dict[int, str]:
        """The name that the shop gave with each mail about them."""
        similar = Customer.objects.filter(email__in=self.spellings)
        rows = similar.values_list("mail", "name", "email")
        return {key: name for key, name, email in rows if self.is_(email)}

    def names(self, mails: MailQuerySet) -> set[str]:
        """Their full names, as far as these mails tell."""
        # The shop knows them by the address that they mistyped.
        mistyped = mails.filter(reason="readdressed", kind__startswith="customer_")
        customers = Customer.objects.filter(mail__in=mistyped)
        names = {row.name for row in customers if row.mail_id in self.with_copies}
        names.update(self.as_customer.values())
        for _, message in bodies.messages(mails):
            people = getaddresses(mime.headers(message, "To", "Reply-To"))
            names.update(name for name, address in people if self.is_(address))
        # One word, such as "Shop" or "Jana", could be anybody.
        return {name for name in names if " " in name}

    @cached_property
    def is_the_shop(self) -> bool:
        """Its own address is at the foot of all its mail, and erasing that would lose orders."""
        return (
            shop_address.gets_new_orders(self.received)
            or shop_address.sends_order_mail(self.spellings)
            or shop_address.is_in_the_footer(self.mention)
        )
