import sys
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from django.core.management.base import CommandParser

from mailqueue.bounces import locations, providers
from mailqueue.bounces.locations import Location, Security, Unreadable
from mailqueue.management.accounts import account_named
from mailqueue.management.base import QueueCommand, UsageError
from mailqueue.models import Account

SCHEMES = {
    "imaps": Security.TLS,
    "imap+ssl": Security.TLS,
    "imap+tls": Security.STARTTLS,
    "imap": Security.NONE,
}
FORM = "imaps://[USER:PASSWORD@]HOST[:PORT][/FOLDER]"


class Command(QueueCommand):
    help = "Show or set where an account's bounces are read from."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--account", default=Account.MAIN, metavar="NAME", help="main by default"
        )
        choice = parser.add_mutually_exclusive_group().add_argument
        choice("url", nargs="?", metavar="URL", help=f"{FORM}; - reads it from standard input")
        choice("--default", action="store_true", help="the mail server's own host and login")
        choice("--off", action="store_true", help="read no mailbox")
        choice("--events", action="store_true", help="print the addresses for providers' events")

    def handle(self, *, url: str | None, default: bool, off: bool, **options: Any) -> None:
        if options["events"]:
            self.stdout.write("\n".join(providers.addresses().values()))
            return
        account = account_named(options["account"])
        try:
            if url or default or off:
                location = parse(sys.stdin.readline() if url == "-" else url) if url else None
                locations.save(account, location, enabled=not off, actor=self.actor)
            box = locations.mailbox_of(account)
            used = locations.with_login(box) if box.enabled else None
        except Unreadable as error:
            raise UsageError(error) from None
        where = f"{used} as {used.user}" if used else "no mailbox is read"
        self.stdout.write(f"{account}: {where}")


def parse(url: str) -> Location:
    """No message repeats the address, since the password is in it."""
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        is_whole = not (parts.query or parts.fragment or "@" in parts.path)
        if (
            parts.scheme in SCHEMES
            and parts.hostname
            and is_whole
            and bool(parts.username) == bool(parts.password)
        ):
            folder = unquote(parts.path.strip("/")) or Location.folder
            login = unquote(parts.username or ""), unquote(parts.password or "")
            return Location(parts.hostname, parts.port or 0, SCHEMES[parts.scheme], folder, *login)
    raise UsageError(f"Give the mailbox as {FORM}. In a password, write # / ? as %23 %2F %3F.")
