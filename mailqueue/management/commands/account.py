import argparse
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser

from mailqueue import tasks
from mailqueue.accounts import logins, removal
from mailqueue.admin.account_form import AccountForm
from mailqueue.management.accounts import account_named, server_in
from mailqueue.management.base import EXIT_USAGE, QueueCommand, UsageError, option
from mailqueue.models import Account
from mailqueue.monitoring.problems import of_logins

IN_URL = {"host", "port", "security", "user", "password", "client_secret"}
OPTIONS = [name for name in AccountForm.base_fields if name not in {"name", *IN_URL}]


class Command(QueueCommand):
    help = "Add, change, remove or list sending accounts. A bad value changes nothing; exit 2."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        for action, text in [("add", "add an account"), ("set", "change what is given")]:
            editor = actions.add_parser(action, help=text)
            editor.add_argument("name", metavar="NAME")
            url = editor.add_argument(
                "url",
                metavar="URL" if action == "add" else "[URL]",
                help="as EMAIL_URL; - reads it from standard input, out of the shell's history."
                " With OAuth, its password is the client secret",
            )
            # With nargs="?", a URL after an option would be refused, and printed with its password.
            url.required = action == "add"
            for name in OPTIONS:
                add_option(editor, name, required=(action, name) == ("add", "use"))
        actions.add_parser("remove", help="remove an account").add_argument("name", metavar="NAME")
        actions.add_parser("list", help="show every account")

    def handle(self, *, action: str, **options: Any) -> None:
        if action == "list":
            for account in Account.objects.all():
                self.show(account)
        elif action == "remove":
            self.remove(account_named(options["name"]))
        else:
            self.save(account_named(options["name"]) if action == "set" else None, options)

    def save(self, account: Account | None, options: dict[str, Any]) -> None:
        given = {name: options[name] for name in OPTIONS if options[name] is not None}
        given |= server_in(options["url"]) if options["url"] else {}
        shown = AccountForm(None, account)
        if unknown := given.keys() - shown.fields.keys():
            reason = "is main" if unknown & {"use", "senders"} else "has its server from EMAIL_URL"
            raise UsageError(f"Not changed: this account {reason}.")
        kept = {field.name: field.value() for field in shown} | {"name": options["name"]}
        form = AccountForm(kept | given, account)
        # Only these are saved, as on the page only what was typed over.
        form.changed_data = list(given)
        if not (saved := form.save(self.actor)):
            lines = [
                f"{option(name) if name in OPTIONS else name}: {texts[0]}"
                for name, texts in form.errors.items()
            ]
            raise UsageError("\n".join(lines))
        for text in form.warnings(saved):
            self.stderr.write(text)
        self.show(saved)

    def remove(self, account: Account) -> None:
        try:
            removal.remove(account, self.actor)
        except ValidationError as error:
            code = EXIT_USAGE if account.name == Account.MAIN else 1
            raise CommandError(error.message, returncode=code) from None
        tasks.wake()
        self.stdout.write(f"Removed {account.name}.")

    def show(self, account: Account) -> None:
        server, form = logins.address_of(account), AccountForm(None, account)
        source = " (EMAIL_URL)" if logins.is_ruled_by_email_url(account) else ""
        self.stdout.write(f"{account.name}: {account.use}, {server.host}:{server.port}{source}")
        values = {name: form[name].value() for name in OPTIONS if name in form.fields}
        values |= {"user": server.user, "tested_for": " ".join(account.tested_domains)}
        for name, value in values.items():
            if value and name != "use":
                shown = "on" if value is True else " ".join(str(value).split())
                self.stdout.write(f"  {name.replace('_', '-'):<22}{shown}")
        if problem := of_logins.of_account(account, ""):
            self.stdout.write(f"  {problem}")


def add_option(parser: argparse.ArgumentParser, name: str, *, required: bool) -> None:
    field = AccountForm.base_fields[name]
    how: dict[str, Any] = {"metavar": "N" if hasattr(field, "range") else "TEXT"}
    if name == "count_direct_mail":
        how = {"action": argparse.BooleanOptionalAction}
    elif choices := getattr(field, "choices", None):
        how = {"choices": [value for value, label in choices], "required": required}
    parser.add_argument(option(name), help=f"{field.label}. {field.help_text}".strip(". "), **how)
