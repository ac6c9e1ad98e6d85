"""Where an account's mailbox is, and which login may be sent there."""

import ipaddress
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from mailqueue import log, texts
from mailqueue.accounts import logins, secrets
from mailqueue.mail_server import MailServer
from mailqueue.models import Account
from mailqueue.models.bounces import Mailbox


class Security(TextChoices):
    """IMAP's own, since its ports and its rule for plain text differ from SMTP's."""

    TLS = "tls", _("TLS (port 993)")
    STARTTLS = "starttls", _("STARTTLS (port 143)")
    NONE = "none", _("None, for a server on this machine")


class Unreadable(Exception):
    """Its arguments are a code in `texts` and, if there are any, the server's own words."""

    def __str__(self) -> str:
        return " ".join([texts.text(self.args[0]), *self.args[1:]])


@dataclass(frozen=True)
class Location:
    host: str
    port: int = 0
    security: str = Security.TLS.value
    folder: str = "INBOX"
    # Without a user, the account's own login is used.
    user: str = ""
    password: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    # The account's mail server when this was saved. Another provider's login must not come here.
    beside: str = ""

    def __str__(self) -> str:
        return f"{self.host}:{self.real_port}/{self.folder}"

    @property
    def real_port(self) -> int:
        return self.port or (993 if self.security == Security.TLS else 143)


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def mailbox_of(account: Account) -> Mailbox:
    return Mailbox.objects.get_or_create(account=account)[0]


def named(mailbox: Mailbox) -> Location | None:
    """The one that staff have set, if they have."""
    try:
        return (
            Location(**json.loads(secrets.decrypt(mailbox.location))) if mailbox.location else None
        )
    except secrets.KeyLost:
        raise Unreadable("mailbox_key_lost") from None


def server_of(account: Account) -> MailServer:
    try:
        return logins.server_of(account)
    except logins.NoLogin as error:
        raise Unreadable(error.args[0]) from None


def with_login(mailbox: Mailbox) -> Location | None:
    """By default that is the mail server's own host: a guessed one might be a stranger's."""
    location = named(mailbox)
    if location and location.user:
        return location
    server = server_of(mailbox.account)
    if not location:
        # A relay on this machine has no certificate to check, and keeps no mailbox.
        if not server.user or is_loopback(server.host):
            return None
        location = Location(server.host)
    elif location.beside != server.host or not server.user:
        raise Unreadable("mailbox_needs_login")
    return replace(location, user=server.user, password=server.password, token=server.token)


def save(
    account: Account, location: Location | None, *, enabled: bool = True, actor: str = ""
) -> None:
    """Read from here, from the start; None is the default. Raises Unreadable if it is unsafe."""
    if location and location.security == Security.NONE and not is_loopback(location.host):
        raise Unreadable("mailbox_needs_tls")
    if location and not location.user:
        location = replace(location, beside=server_of(account).host)
    stored = secrets.encrypt(json.dumps(asdict(location))) if location else ""
    Mailbox(account=account, enabled=enabled, location=stored).save()
    log.info("mailbox_changed", actor=actor, account=account.name)
