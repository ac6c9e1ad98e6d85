"""Five properties that hold whatever the host answers, at any stage, in travelled time."""

import os
import random
from collections import Counter

import pytest

from mailqueue.models import Account, Mail, State
from mailqueue.monitoring.problems.problem import Severity
from mailqueue.queue import controls
from mailqueue.sender import lease
from tests.support.factories import MailFactory
from tests.support.hosts import Refusal
from tests.support.problems import problem_codes

pytestmark = pytest.mark.only_on("sqlite")

# Set SEEDS for a longer search.
SEEDS = int(os.environ.get("SEEDS", "8"))
seeded = pytest.mark.parametrize("seed", range(SEEDS))


@pytest.fixture
def chance(seed, request):
    return random.Random(f"{request.function.__name__} {seed}")


@pytest.fixture
def cap(request, chance, drain):
    """A cap a minute. Most accounts have delivered a mail before, and so have a control."""
    cap = chance.choice([5, 20, 60, 600])
    controls.change_settings({"per_minute": cap})
    if chance.random() < 0.75:
        request.getfixturevalue("has_sent")
    return cap


def queue(count, name="good"):
    return [MailFactory(to=f"{name}{n}@example.cz") for n in range(count)]


def assert_all_arrived(mails, mail_server):
    """Once each, but for those marked as possibly delivered."""
    copies = Counter(mail_server.subjects)
    for mail in mails:
        mail.refresh_from_db()
        assert mail.state == State.SENT, (mail.reason, mail.reply)
        assert 1 <= copies[mail.subject] <= 1 + mail.doubts


@seeded
def test_a_refusal_of_everything_holds_the_account_and_costs_no_mail(
    chance, cap, drain, mail_server
):
    refusal = Refusal.draw(chance, mail_server, when=lambda subject: True)
    mails = queue(chance.choice([1, 2, 15]))
    drain(minutes=3)
    assert Account.objects.get().hold_since, refusal
    assert sum(at <= Account.objects.get().hold_since.timestamp() for at in refusal.times) <= 6

    drain(minutes=chance.choice([16, 90, 23 * 60 + 57]))
    lease.beat()
    assert "long_hold" in problem_codes(), refusal
    assert not Mail.objects.filter(state=State.FAILED).exists()

    refusal.when = lambda subject: False
    drain(hours=refusal.named_hours + 1)
    assert_all_arrived(mails, mail_server)
    assert not Account.objects.get().hold_since


@seeded
def test_a_refusal_of_some_mails_delays_no_other(chance, cap, drain, clock, mail_server):
    refusal = Refusal.draw(chance, mail_server, when=lambda subject: "bad" in subject, of_mail=True)
    runs = chance.choice(
        [[1, 5], [3, 5], [30, 10], [0, 2, 12, 8], [2, 2] * 5, [8, 3, 8, 3], [1, 1] * 10]
    )
    good, bad, slots = [], [], {}
    for index, count in enumerate(runs):
        for _ in range(count):
            address = f"{'good' if index % 2 else 'bad'}{len(slots)}@example.cz"
            mail = MailFactory(
                to=address, sender=address if refusal.stage == "mail" else "shop@example.cz"
            )
            (good if index % 2 else bad).append(mail)
            slots[mail.subject] = clock.timestamp() + len(slots) * 60 / cap

    drain(days=3)
    assert_all_arrived(good, mail_server)
    arrivals = {mail.subject: mail.at for mail in mail_server.received}
    assert max(arrivals[mail.subject] - slots[mail.subject] for mail in good) <= 120, refusal
    for mail in bad:
        mail.refresh_from_db()
        assert mail.state == State.FAILED, (refusal, mail.reason)
        assert refusal.is_quoted_by(mail.reply)
    assert not Account.objects.get().hold_since


@seeded
def test_a_limit_lets_all_mail_through_at_most_of_its_rate(chance, cap, drain, clock, mail_server):
    count, seconds = chance.choice(
        [(1, 20), (1, 60), (3, 60), (2, 10), (10, 600), (12, 3600), (10, 86400)]
    )
    start, is_sliding = clock.timestamp(), chance.random() < 0.5

    def is_over(subject):
        now = clock.timestamp()
        since = now - seconds if is_sliding else now - (now - start) % seconds - 0.001
        return sum(mail.at > since for mail in mail_server.received) >= count

    refusal = Refusal.draw(chance, mail_server, when=is_over, keeps_mail=False, of_limit=True)
    mails = queue(min(40, 4 * count) if seconds > 60 else 40)
    drain(days=6)
    assert_all_arrived(mails, mail_server)
    allowed = max((len(mails) - 1) // count * seconds, len(mails) * 60 / cap)
    assert allowed / (mail_server.received[-1].at - start) >= 0.7, (refusal, count, seconds, cap)


@seeded
def test_a_refusal_of_each_first_try_lets_all_mail_through(chance, cap, drain, clock, mail_server):
    first_tries, delay, start = {}, chance.choice([0, 50, 300]), clock.timestamp()

    def is_new(subject):
        is_first = subject not in first_tries
        since = first_tries.setdefault(subject, clock.timestamp())
        return "owner" not in subject and (is_first or clock.timestamp() < since + delay)

    refusal = Refusal.draw(
        chance,
        mail_server,
        when=is_new,
        stages=["rcpt", "data"],
        keeps_mail=False,
        is_temporary=delay > 0,
    )
    mails = queue(40)
    drain(days=1)
    assert_all_arrived(mails, mail_server)
    # Each mail takes two slots, and the back-off may overshoot the host's delay.
    allowed = 2 * len(mails) * 60 / cap + 3 * delay + 120
    assert allowed / (mail_server.received[-1].at - start) >= 0.7, (refusal, delay, cap)


@seeded
def test_a_single_refusal_costs_a_minute_and_not_the_pace(chance, cap, drain, clock, mail_server):
    mails, start = queue(chance.choice([1, 25])), clock.timestamp()
    after = chance.choice([0, 10]) if len(mails) > 1 else 0
    refusal = Refusal.draw(
        chance,
        mail_server,
        when=lambda subject: len(mail_server.received) >= after and not refusal.times,
    )
    drain(hours=1)
    assert_all_arrived(mails, mail_server)
    assert refusal.times
    assert mail_server.received[-1].at - start <= 60.001 + (len(mails) + 1) * 60 / cap, refusal
    account = Account.objects.get()
    assert (account.slowed_seconds, account.advised_at, account.hold_since) == (None, None, None)


@seeded
def test_due_mail_moves_or_raises_a_problem(chance, cap, drain, mail_server):
    share = chance.choice([0.3, 0.9, 1])
    refusal = Refusal.draw(
        chance, mail_server, when=lambda subject: chance.random() < share, keeps_mail=False
    )
    queue(30)
    for _ in range(4):
        before = len(mail_server.received)
        drain(minutes=20)
        lease.beat()
        is_waiting = Mail.objects.waiting().filter(attempts=0).exists()
        assert (
            len(mail_server.received) > before
            or set(problem_codes(Severity.NOTICE)) - {"not_set_up"}
            or not is_waiting
        ), refusal


@seeded
def test_good_mail_outlasts_an_outage_beside_bad_mail_and_small_caps(chance, shop, mail_server):
    caps = chance.choice([{}, {"per_hour": 40}, {"per_day": 200}, {"per_hour": 60, "per_day": 400}])
    controls.change_settings(caps)
    bcc = chance.choice([[], ["archiv@example.cz"], ["archiv@example.sk"]])
    begins, length = chance.randrange(3600), chance.choice([120, 1800, 4 * 3600])
    spared = chance.choice([(), ("example.cz", "example.sk")])
    refusal = Refusal.draw(
        chance,
        mail_server,
        when=lambda to: (
            to.startswith("bad") or (0 < shop.seconds - begins < length and not to.endswith(spared))
        ),
        stages=["rcpt", "data"],
    )
    for _ in range(10):
        name = chance.choice(["good"] * 5 + ["bad"])
        if chance.random() < 0.8:
            shop.order(bcc, name)
        else:
            shop.bulk(4, name, kind=chance.choice(["customer_completed_order", "cwg_bis_instock"]))
        shop.wait(minutes=chance.choice([1, 5, 30]))
    shop.wait(days=2)
    assert shop.longest_delay() < 30 * 3600, (refusal, caps, bcc, length, spared)
    for window, seconds in [("per_hour", 3600), ("per_day", 86400)]:
        assert mail_server.busiest(seconds) <= caps.get(window, 1000)
