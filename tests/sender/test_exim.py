"""A real Exim, whose clock travels with ours."""

import contextlib
from datetime import timedelta

import pytest

from mailqueue.models import Account, Mail, State
from mailqueue.queue import controls
from tests.support.exim import Exim
from tests.support.factories import MailFactory
from tests.support.time_travel import TravellingSender

pytestmark = [pytest.mark.needs("exim4", "faketime"), pytest.mark.only_on("sqlite")]

RULES = """
acl_smtp_rcpt = recipient
begin acl
recipient:
  {rule}
  accept
begin authenticators
plain:
  driver = plaintext
  public_name = PLAIN
  server_prompts = :
  server_condition = ${{if eq{{$auth3}}{{right}}}}
"""


@pytest.fixture
def exim_with(drain, clock, settings, monkeypatch):
    def start(rule):
        exim, began, pause = Exim(RULES.format(rule=rule)), clock.now(), TravellingSender.pause

        def pause_both(sender, seconds):
            pause(sender, seconds)
            exim.run_ahead((clock.now() - began).total_seconds())

        monkeypatch.setattr(TravellingSender, "pause", pause_both)
        settings.MAIL_SERVER = settings.MAIL_SERVER | {"port": exim.port}
        controls.change_settings({"per_minute": 60})
        return stack.enter_context(exim)

    with contextlib.ExitStack() as stack:
        yield start


def test_all_mail_passes_a_rate_limit_that_says_only_550(exim_with, drain, clock):
    exim, start = exim_with("deny ratelimit = 3 / 1m / per_rcpt"), clock.now()
    mails = MailFactory.create_batch(30)
    drain(minutes=30)
    assert "550 Administrative prohibition" in Mail.objects.values_list(
        "timeline__reply", flat=True
    )
    assert sorted(exim.subjects) == sorted(mail.subject for mail in mails)
    assert Mail.objects.latest("finished_at").finished_at - start < timedelta(minutes=30 / 3 / 0.7)


def test_dead_addresses_fail_and_hold_nothing(exim_with, drain):
    exim = exim_with("deny local_parts = ^dead\n  message = Unrouteable address")
    for n in range(10):
        MailFactory(to=f"dead{n}@example.cz")
    good = MailFactory.create_batch(10)
    drain(seconds=30)
    assert sorted(exim.subjects) == sorted(mail.subject for mail in good)
    drain(minutes=3)
    failed = Mail.objects.filter(state=State.FAILED)
    assert [mail.reply for mail in failed] == ["550 Unrouteable address"] * 10
    assert len(exim.subjects) == 10


def test_a_wrong_password_is_tried_three_times_an_hour_and_a_new_one_at_once(
    exim_with, drain, settings
):
    exim = exim_with("require authenticated = *")
    settings.MAIL_SERVER = settings.MAIL_SERVER | {"user": "shop", "password": "wrong"}
    MailFactory.create_batch(10)
    drain(hours=1)
    assert exim.log.count("authenticator failed") == 3
    drain(hours=1)
    assert exim.log.count("authenticator failed") == 6
    assert Account.objects.get().hold_cause == "login"

    settings.MAIL_SERVER = settings.MAIL_SERVER | {"password": "right"}
    drain(seconds=10)
    assert len(set(exim.subjects)) == 10
