"""Problems of an account's set-up: a login that staff must mend, or no test mail yet."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext_lazy as _

from mailqueue import addresses, texts
from mailqueue.accounts import logins
from mailqueue.models import Account, Use
from mailqueue.monitoring.problems.of_accounts import named, stand_in
from mailqueue.monitoring.problems.problem import Problem, Severity, error, warning
from mailqueue.monitoring.status import Status

# By the code of the fault, whose words are in `texts`.
REMEDIES = {
    "key_lost": _(
        "The encryption key has changed. Put back the file encryption-key in the data folder, or"
        " MAILQUEUE_ENCRYPTION_KEY, and restart; or type it again on the account's page."
        " No mail is lost."
    ),
    "not_connected": _("Press Connect on the account's page. No mail is lost."),
    "grant_revoked": _("Press “Connect again” on the account's page. No mail is lost."),
    "client_refused": _(
        "The secret may have expired. Make a new one at the provider, and type it on the account's"
        " page. No mail is lost."
    ),
}
FAULTS = {code: error(code, texts.TEXTS[code], remedy) for code, remedy in REMEDIES.items()}
UNTESTED = warning(
    "untested_account",
    _("It takes no mail until it has accepted a test mail."),
    _("Send one from the account's page, or with “mailqueue testmail --account %(account)s”."),
)


def find(status: Status) -> Iterator[Problem]:
    for account in status.queue.accounts.values():
        if not (problem := of_account(account, status.shop.from_address)):
            continue
        # Mail goes on without a spare, and while a spare stands in.
        if account.is_spare or stand_in(status, account):
            problem = replace(problem, level=Severity.WARNING)
        yield named(status, account, problem)


def of_account(account: Account, shop_address: str) -> Problem | None:
    if fault := logins.known_fault(account):
        return FAULTS[fault].about(reply=account.grant_reply)
    if account.name == Account.MAIN:
        return None
    if not account.tested_domains:
        return UNTESTED.about(account=account.name)
    domain = addresses.domain(shop_address)
    if account.use != Use.ROUTED and domain and domain not in account.tested_domains:
        text = _("It takes no mail from %(domain)s until it has accepted a test mail from there.")
        return UNTESTED.about(text=text, account=account.name, domain=domain)
    return None
