"""A main server that keeps its connections open, and stops answering."""

import asyncio
from datetime import timedelta
from threading import Event

import pytest

from mailqueue import clock, wake_up
from mailqueue.accounts import editing
from mailqueue.models import Account, Stage
from mailqueue.sender.loop import Sender
from tests.support.factories import MailFactory
from tests.support.mail_server import MailServer

pytestmark = pytest.mark.only_on("sqlite")


def at(server):
    return {"host": "127.0.0.1", "port": server.port, "security": "none"}


@pytest.fixture
def other(uncapped):
    with MailServer() as server:
        yield server


@pytest.fixture
def hang(other):
    """A hook that answers only once the other server has had a mail. It notes if that was so."""

    async def hang(value):
        hang.has_begun = True
        hang.was_relieved = await asyncio.to_thread(relieved.wait, 5)
        relieved.set()

    relieved = Event()
    other.on_data = lambda mail: relieved.set()
    hang.has_begun = False
    return hang


@pytest.mark.parametrize(("allowed", "hooks"), [(1, ["on_mail"]), (3, ["on_mail", "on_ehlo"])])
def test_a_backup_does_not_wait_for_the_time_out(
    mail_server, other, hang, monkeypatch, allowed, hooks
):
    def begin_to_hang(mail):
        for hook in hooks:
            setattr(mail_server, hook, hang)

    monkeypatch.setattr("mailqueue.sender.channel.SILENT_SECONDS", 0.4)
    monkeypatch.setattr("mailqueue.sender.pool.JAMMED_SECONDS", 0.4)
    monkeypatch.setattr("mailqueue.accounts.routing.TAKE_OVER_AFTER", timedelta())
    editing.add("spare", at(other) | {"use": "backup", "per_minute": 6000})
    Account.objects.update(tested_domains=["example.cz"], max_connections=allowed)
    mail_server.on_data = begin_to_hang
    MailFactory.create_batch(3)
    Sender().run(3)
    assert (len(mail_server.received), len(other.received)) == (2, 1)
    assert not Account.objects.get(name="main").connection_refused_at


def test_a_new_server_is_used_while_the_old_one_hangs(mail_server, other, hang):
    def change_server():
        if hang.has_begun and not Account.objects.get().host:
            editing.change("main", at(other))
            wake_up.signal()

    mail_server.on_ehlo = hang
    MailFactory()
    Sender().run(on_step=change_server)
    assert (hang.was_relieved, len(other.received), mail_server.received) == (True, 1, [])


def test_a_backup_does_not_wait_for_a_probe_that_hangs_as_it_connects(
    mail_server, other, hang, monkeypatch
):
    monkeypatch.setattr("mailqueue.accounts.routing.TAKE_OVER_AFTER", timedelta())
    editing.add("spare", at(other) | {"use": "backup", "per_minute": 6000})
    Account.objects.update(tested_domains=["example.cz"])
    held = {"hold_since": clock.now(), "hold_until": clock.now(), "refused_stage": Stage.RCPT}
    Account.objects.filter(name="main").update(streak=3, **held)
    mail_server.on_ehlo = hang
    MailFactory()
    Sender().run(3)
    assert (hang.was_relieved, len(other.received), mail_server.received) == (True, 1, [])
