"""Reads an account's name and URL from the command line."""

import sys
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from config import connections
from mailqueue.management.base import UsageError
from mailqueue.models import Account
from mailqueue.models.connection import Security


def account_named(name: str) -> Account:
    accounts = {account.name: account for account in Account.objects.all()}
    if account := accounts.get(name.strip().lower()):
        return account
    raise UsageError(f"No account has that name. There are: {', '.join(accounts)}.")


def server_in(url: str) -> dict[str, Any]:
    """The form's values for a URL like EMAIL_URL. `-` reads it from standard input."""
    text = sys.stdin.readline().removeprefix("\ufeff") if url == "-" else url
    try:
        server = connections.email(text.strip())
    except ImproperlyConfigured as error:
        raise UsageError(str(error).replace("EMAIL_URL", "The URL")) from None
    unless_tls = Security.STARTTLS if server["starttls"] else Security.NONE
    return {name: server[name] for name in ("host", "port", "user", "password")} | {
        "security": Security.TLS if server["implicit_tls"] else unless_tls,
        "client_secret": server["password"],
    }
