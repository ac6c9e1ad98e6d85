"""The `account` command, and how accounts are shown."""

import io
import json

import pytest

from mailqueue.accounts import holds, logins
from mailqueue.models import Account, QueueState, Shop
from tests.admin.pages import words
from tests.support.commands import fails, run
from tests.support.factories import MailFactory
from tests.support.mail_server import MailServer
from tests.support.problems import problem_codes

pytestmark = [pytest.mark.django_db, pytest.mark.only_on("sqlite")]
ADD = ["account", "add", "spare", "smtp://127.0.0.1:1", "--use", "backup"]


def spare():
    return Account.objects.get(name="spare")


def test_add_set_list_and_remove(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\ufeffsmtp+ssl://a%40x.cz:p%23w@localhost\r\n"))
    run("account", "add", "Spare", "-", "--use=overflow", "--per-day=400", "--per-hour=90")
    run("account", "set", "spare", "--per-hour=0", "--senders=a@x.cz, b@x.cz")
    server = logins.server_of(spare())
    assert (server.port, server.user, server.password) == (465, "a@x.cz", "p#w")
    assert server.implicit_tls
    assert (spare().per_hour, spare().per_day, spare().count_direct_mail) == (0, 400, False)
    assert "spare: overflow, localhost:465" in run("account", "list")
    run("account", "set", "spare", "--per-minute=9", "smtp://127.0.0.1:2")
    assert (spare().port, spare().secret, spare().senders) == (2, "", ["a@x.cz", "b@x.cz"])
    run("account", "remove", "spare")
    assert "spare" not in run("account", "list")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (ADD[1:], "of this name already"),
        (["add", "a b", *ADD[3:]], "only letters"),
        (["set", "spare", "--per-day=9", "--per-minute=0"], "--per-minute: Enter a whole number"),
        (["set", "spare", "smtp://u:hunter#2@localhost"], "special character"),
        (["set", "spare", "smtp://u@localhost"], "password: Type it in"),
        (["set", "other", "--per-day=9"], "There are: main, spare"),
        (["set", "main", "--use=backup"], "is main"),
        (["set", "main", "smtp://localhost"], "from EMAIL_URL"),
        (["remove", "main"], "cannot be removed"),
    ],
)
def test_a_bad_value_changes_nothing(settings, arguments, said):
    settings.EMAIL_URL_IS_SET = True
    run(*ADD)
    before = list(Account.objects.values())
    code, message = fails("account", *arguments)
    assert (code, list(Account.objects.values())) == (2, before)
    assert said in message
    assert "hunter" not in message


def test_testmail_goes_through_the_account_that_is_named(mail_server):
    with MailServer() as other:
        run("account", "add", "spare", other.url, "--use=backup")
        run("testmail", "--account=spare", "shop@example.cz", "jana@example.cz")
        assert (other.recipients, mail_server.recipients) == (["jana@example.cz"], [])
    assert fails("testmail", "--account=other", "a@x.cz", "b@x.cz")[0] == 2


def test_another_login_at_the_same_server_needs_a_new_test():
    run("account", "add", "spare", "smtp://one:a@127.0.0.1:1", "--use=backup")
    Account.objects.update(tested_domains=["example.cz"], slowed_seconds=60)
    run("account", "set", "spare", "smtp://one:b@127.0.0.1:1")
    assert spare().tested_domains == ["example.cz"]
    run("account", "set", "spare", "smtp://two:b@127.0.0.1:1")
    assert (spare().tested_domains, spare().slowed_seconds) == ([], None)


def test_an_account_that_cannot_take_the_shops_mail_is_a_problem():
    run(*ADD)
    assert "untested_account" in problem_codes()
    Shop.objects.update(from_address="shop@Example.cz")
    Account.objects.update(tested_domains=["other.cz"])
    assert "It takes no mail from example.cz" in run("status")
    Account.objects.update(tested_domains=["example.cz"])
    assert "untested_account" not in problem_codes()


def test_accounts_are_named_only_once_there_are_several(admin_client, settings):
    def shown():
        token = {"authorization": f"Bearer {settings.METRICS_TOKEN}"}
        metrics = admin_client.get("/metrics", headers=token).text
        return words(admin_client.get("/admin/live/")), run("status"), metrics

    assert not [text for text in shown() if " main " in text or '"main"' in text]
    run(*ADD, "--per-day=400")
    dashboard, status, metrics = shown()
    assert "spare Backup Last minute 0 of 5 Last hour 0, no cap Last 24 hours 0 of 400" in dashboard
    assert "Account: spare (backup)\nCaps:    0 of 5 this minute, 0 of 400 this day" in status
    assert 'mailqueue_account_cap{account="spare",window="day"} 400' in metrics
    main, second = json.loads(run("status", "--json"))["accounts"]
    assert (main["name"], second["name"], second["hold"]) == ("main", "spare", None)
    assert second["caps"]["day"] == {"cap": 400, "used": 0}


@pytest.mark.parametrize("use", ["routed", "backup"])
def test_drain_says_so_if_a_further_accounts_hold_keeps_mail_waiting(mail_server, use):
    mail = MailFactory()
    run(*ADD[:-1], use)
    Account.objects.filter(name="spare").update(tested_domains=[mail.from_domain])
    if use == "routed":
        run("configure", f"--kind={mail.kind}", "--account=spare")
    with QueueState.locked() as queue:
        holds.impose_for_limit(queue.accounts["spare"], "550 Over the limit", queue.now)
    if use == "routed":
        assert (fails("drain")[0], mail_server.received) == (3, [])
    else:
        assert "Sent: 1" in run("drain")
