"""Connects to each account's mail server for `doctor`, and logs in. It sends nothing."""

from collections.abc import Iterator

from mailqueue.accounts import logins
from mailqueue.models import Account
from mailqueue.monitoring.problems.problem import Problem, Severity
from mailqueue.smtp import causes, own_name, session
from mailqueue.smtp.connection import Connection

CODES = {"login": "E011", "tls": "E012"}


def find() -> Iterator[Problem]:
    for account in Account.objects.all():
        try:
            server = logins.server_of(account, new_token=True)
            connection = Connection(server, own_name.find(), session.WATCHED_TIMEOUT_SECONDS)
            yield from check(account, connection)
        except logins.NoLogin as error:
            yield unusable(account, error.args[0], "")


def check(account: Account, connection: Connection) -> Iterator[Problem]:
    try:
        is_exposed = session.exposes_password(connection.server, connection.open())
    except session.Refused as refusal:
        yield unusable(account, causes.cause_of(refusal.reply), str(refusal))
        return
    connection.close()
    if is_exposed:
        text = f"The password of the account {account} crosses the network unencrypted."
        yield Problem("W013", Severity.WARNING, text, "Ask the host for a port with TLS.")


def unusable(account: Account, cause: str, reply: str) -> Problem:
    why = causes.explain(cause)
    text = f"Account {account}: {why.text}"
    return Problem(CODES.get(cause, "E010"), Severity.ERROR, text, why.remedy, reply)
