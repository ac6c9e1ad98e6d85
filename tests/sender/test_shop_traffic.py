"""Refusals beside what real shops have: hour and day caps, priorities, and a Bcc archive."""

import pytest

from mailqueue.models import Account, Mail, State
from mailqueue.queue import actions, controls
from mailqueue.sender import lease
from tests.support.mail_server import HANG_UP, asking_for_login, busiest
from tests.support.problems import problem_codes
from tests.support.refusals import only_for

pytestmark = pytest.mark.only_on("sqlite")

ARCHIVE = "archiv@example.cz"
SPAM = "554 5.7.1 Message rejected under suspicion of SPAM"


def refusing_bad(reply):
    return lambda value: "bad" in getattr(value, "subject", value) and reply


def once(reply):
    replies = [reply]
    return lambda value: replies and replies.pop()


def test_a_probe_is_of_a_priority_that_the_caps_have_room_for(shop, mail_server):
    controls.change_settings({"per_hour": 1000})
    mail_server.on_data = lambda mail: shop.seconds < 900 and "451 Later"
    shop.bulk(20, "restock", kind="cwg_bis_instock")
    shop.wait(minutes=16)
    used = Account.objects.get().total - 1
    controls.change_settings({"per_hour": used + 2})
    shop.mail(kind="customer_processing_order")
    shop.wait(minutes=10)
    assert shop.longest_delay() <= 60


def test_one_bad_mail_does_not_use_up_a_small_day(shop, mail_server):
    controls.change_settings({"per_day": 40})
    mail_server.on_data = refusing_bad(SPAM)
    shop.mail("bad")
    shop.wait(hours=20)
    assert Account.objects.get().total <= 15
    shop.mail()
    shop.wait(minutes=2)
    assert shop.longest_delay() <= 60


def test_a_full_archive_does_not_use_up_the_day_or_raise_a_false_alarm(shop, mail_server):
    controls.change_settings({"per_day": 400})
    mail_server.on_rcpt = only_for(ARCHIVE, "452 4.2.2 Mailbox full")
    for _ in range(30):
        shop.order([ARCHIVE])
        shop.wait(minutes=20)
    assert shop.longest_delay() <= 120
    lease.beat()
    assert "put_off" not in problem_codes()


def test_an_archive_at_a_second_domain_proves_nothing_about_customers(shop, mail_server):
    mail_server.on_rcpt = lambda to: (
        shop.seconds < 3600 and not to.endswith((".cz", ".sk")) and "554 No relay"
    )
    for _ in range(10):
        shop.order(["archiv@example.sk"])
        shop.wait(minutes=5)
        assert not Mail.objects.filter(state=State.FAILED).exists()
    shop.wait(hours=2)
    assert shop.longest_delay() <= 2 * 3600


@pytest.mark.parametrize("reply", ["552 5.2.2 Mailbox full", "452 4.2.2 Mailbox full"])
def test_every_body_refused_for_the_archives_sake_reaches_its_customer(shop, mail_server, reply):
    mail_server.on_data = only_for(ARCHIVE, reply)
    for _ in range(4):
        shop.order([ARCHIVE])
        shop.wait(minutes=20)
    assert shop.longest_delay() <= 180


@pytest.mark.parametrize("stage", ["on_rcpt", "on_data"])
@pytest.mark.parametrize("reply", ["550 Your mail limit has been reached", "550 No"])
def test_a_limit_that_spares_the_hosts_own_customers_loses_nothing(shop, mail_server, stage, reply):
    def is_outside(to):
        return to.startswith("good") and not to.endswith("centrum.example")

    def host(value):
        count = sum(is_outside(mail.recipients[0]) for mail in shop.received_within(86400))
        to = getattr(value, "recipients", [value])[0]
        return "550 Quota exceeded" if "full" in to else is_outside(to) and count >= 10 and reply

    setattr(mail_server, stage, host)
    shop.mail("full")
    shop.bulk(30)
    for n in range(8):
        shop.wait(minutes=40)
        shop.mail(to=f"inside{n}@centrum.example")
    shop.wait(days=3)
    assert shop.longest_delay() <= 3 * 86400


@pytest.mark.parametrize("reply", ["450 4.1.2 Domain not found", "550 5.1.1 User unknown"])
def test_further_tries_of_much_urgent_bad_mail_give_way(shop, mail_server, reply):
    mail_server.on_rcpt = refusing_bad(reply)
    shop.bulk(15, "bad", kind="customer_on_hold_order")
    shop.wait(minutes=3)
    shop.mail()
    shop.wait(minutes=3)
    assert shop.longest_delay() <= 120


def test_one_refusal_during_a_bad_mails_hold_costs_a_minute(shop, mail_server):
    later = once("451 Later")
    mail_server.on_data = lambda mail: SPAM if "bad" in mail.subject else later(mail)
    shop.mail("bad")
    shop.wait(hours=8)
    shop.mail()
    shop.wait(minutes=3)
    assert shop.longest_delay() <= 90


def hold_for_two_bad_mails(shop, mail_server):
    mail_server.on_data = refusing_bad(SPAM)
    for _ in range(2):
        shop.mail("bad")
        shop.wait(hours=1)


def test_a_server_that_goes_away_during_a_bad_mails_hold_is_not_hammered(shop, mail_server):
    def turn_away(name):
        tries.append(name)
        return len(tries) < 100 and "421 Going down"

    hold_for_two_bad_mails(shop, mail_server)
    tries, mail_server.on_ehlo = [], turn_away
    shop.wait(hours=2)
    assert 0 < len(tries) < 40


@pytest.mark.parametrize("away_for", [0, 3000])
def test_a_password_changed_during_a_hold_is_seldom_tried(shop, clock, settings, away_for):
    def check(connection):
        if not (is_right := shop.seconds < 7200 or len(wrong) > 100):
            wrong.append(shop.seconds)
        return is_right

    wrong = []
    with asking_for_login(settings, check, clock=clock.timestamp) as server:
        hold_for_two_bad_mails(shop, server)
        server.on_ehlo = lambda name: shop.seconds < 7200 + away_for and HANG_UP
        for _ in range(18):
            shop.mail()
            shop.wait(minutes=10)
    assert busiest(wrong, 3600) == 3


@pytest.mark.parametrize("minutes", [3, 5, 8, 12, 30])
def test_mail_that_came_while_the_server_was_away_goes_before_bad_mail(shop, mail_server, minutes):
    mail_server.on_data = refusing_bad(SPAM)
    shop.mail("bad")
    shop.wait(hours=3)
    back_at = shop.seconds + 60 * minutes
    mail_server.on_ehlo = lambda name: shop.seconds < back_at and "421 Not available"
    shop.mail()
    shop.wait(hours=2)
    assert shop.longest_delay() <= 80 * minutes + 60


def test_one_refused_login_after_an_outage_costs_a_minute(shop, clock, settings):
    def check(connection):
        tries.append(shop.seconds)
        return len(tries) > 1

    tries = []
    with asking_for_login(settings, check, clock=clock.timestamp) as server:
        server.on_ehlo = lambda name: shop.seconds < 660 and HANG_UP
        shop.mail()
        shop.wait(hours=2)
    assert server.received[0].at - shop.start - tries[0] <= 61


def test_an_outage_does_not_count_as_more_mail_in_doubt(shop, mail_server):
    mail_server.on_data = refusing_bad(HANG_UP)
    shop.mail("bad")
    shop.wait(hours=1)
    back_at = shop.seconds + 3600
    mail_server.on_ehlo = lambda name: shop.seconds < back_at and "421 Not available"
    shop.mail("bad")
    shop.wait(minutes=130)
    shop.mail()
    shop.wait(minutes=2)
    assert shop.longest_delay() <= 60


def test_dropped_connections_do_not_hide_a_refusal_of_everything(shop, mail_server):
    greetings, refused = [], []
    mail_server.on_ehlo = lambda name: (
        greetings.append(name) or (not len(greetings) % 3 and HANG_UP)
    )
    mail_server.on_rcpt = lambda to: refused.append(to) or "550 No"
    shop.bulk(30)
    shop.wait(hours=1)
    lease.beat()
    assert "long_hold" in problem_codes()
    assert len(refused) < 100


def test_quiet_does_not_begin_at_refused_connections(shop, mail_server):
    Account.objects.update(quiet_hours=24)
    mail_server.on_ehlo = lambda name: shop.seconds < 20 and "421 Too many connections"
    shop.mail()
    shop.wait(minutes=2)
    assert shop.longest_delay() <= 60


def test_one_refused_connection_during_a_bad_mails_hold_costs_a_minute(shop, mail_server):
    hold_for_two_bad_mails(shop, mail_server)
    mail_server.on_ehlo = once("421 Too many connections")
    shop.mail()
    shop.wait(minutes=3)
    assert shop.longest_delay() <= 90


def test_quiet_does_not_begin_at_one_refused_connection_or_two_bad_mails(shop, mail_server):
    Account.objects.update(quiet_hours=24)
    mail_server.on_ehlo = once("421 Too many connections")
    mail_server.on_data = refusing_bad(SPAM)
    shop.bulk(2, "bad")
    shop.wait(minutes=10)
    shop.order()
    shop.wait(minutes=2)
    assert shop.longest_delay() <= 120


def test_after_a_retry_one_more_doubt_costs_a_minute(shop, mail_server):
    mail_server.keeps_cut_off_mail = False
    mail_server.on_data = lambda mail: "good" in mail.subject and HANG_UP
    shop.mail()
    for _ in range(4):
        shop.mail("other")
        shop.wait(minutes=5)
    mail_server.on_data = once(HANG_UP)
    assert actions.retry(Mail.objects.filter(reason="out_of_doubts")) == 1
    shop.wait(minutes=2)
    assert shop.longest_delay() <= 22 * 60


def test_a_limit_that_blocks_for_an_hour_at_each_excess_is_seldom_met(shop, mail_server):
    blocks = [-3600]

    def host(mail):
        if shop.seconds >= blocks[-1] + 3600 and len(shop.received_within(3600)) >= 20:
            blocks.append(shop.seconds)
        return shop.seconds < blocks[-1] + 3600 and "550 Blocked"

    mail_server.on_data = host
    shop.bulk(160)
    shop.wait(hours=12)
    assert 8 * 3600 / shop.longest_delay() >= 0.7
