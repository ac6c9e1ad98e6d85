"""Whom a mail is about, who is to be erased, and the words by which mail is found."""

from django.db import models

from mailqueue import addresses
from mailqueue.models.mail import Mail
from mailqueue.models.singleton import Singleton


class Customer(models.Model):
    """The shop's own "New order" mail goes to its owner, but is about the buyer."""

    MAX_LENGTH = addresses.MAX_LENGTH

    mail = models.OneToOneField(Mail, models.CASCADE)
    name = models.CharField(max_length=MAX_LENGTH, blank=True)
    # In lower case.
    email = models.CharField(max_length=MAX_LENGTH, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name or self.email


class ErasureRequest(models.Model):
    """A person who is to be erased, until that is done."""

    address = models.CharField(max_length=addresses.MAX_LENGTH)
    # Later mail is of a new order, and is kept.
    last_mail = models.BigIntegerField()
    actor = models.CharField(max_length=150)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.address


class WordBlock(models.Model):
    """The words of the `SIZE` mails whose keys begin at `start`, packed by `queue.word_index`."""

    SIZE = 500

    start = models.BigIntegerField(primary_key=True)
    # Of the subjects, the order numbers, the recipients and the customers.
    words = models.BinaryField(default=b"")
    # The whole numbers in the subjects, each between two "#".
    numbers = models.BinaryField(default=b"")
    # Of the server's acceptances, which hold its queue ids.
    replies = models.BinaryField(default=b"")
    # Of the bodies, by `queue.body_index`.
    clues = models.BinaryField(default=b"")
    # To tell that from `clues`, MySQL would read them all.
    has_clues = models.BooleanField(default=False)
    # Set when the mails have changed, until the words are packed again.
    stale_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.start)


class WordIndex(Singleton):
    """How far the mail table has been checked for changes."""

    checked_at = models.DateTimeField(null=True)
    last_mail = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = ()
