"""From the outbox to the service: nothing lost and nothing doubled, whatever goes wrong."""

import base64
import json
import threading
import time

import pytest

from mailqueue.models import Mail, Shop
from tests.support.problems import shop_warnings
from tests.support.waiting import wait_for
from tests.wordpress import MARKS
from tests.wordpress.test_capture import ATTACH
from tests.wordpress.web import Web, nginx

pytestmark = MARKS

WRONG_SECRET = "whsec_" + base64.b64encode(b"not the secret of this service").decode()
TICK = "do_action( 'mailqueue_sync' );"


def customers(count):
    return [f"zakaznik{n}@example.cz" for n in range(count)]


def recipients(mails):
    return [address for mail in mails for address in mail.recipients]


def age_outbox(shop, minutes):
    shop.sql("UPDATE wp_mailqueue_outbox SET created_at = created_at - %s", minutes * 60)


def test_a_requests_mail_is_posted_together_and_its_bodies_kept_until_sent(shop, gateway, deliver):
    shop.complete(*shop.orders(5))

    assert gateway.batches() == [5]
    assert recipients(deliver()) == customers(5)
    assert shop.value("SELECT COUNT(payload) FROM wp_mailqueue_outbox") == 5
    shop.sync()
    assert shop.sql("SELECT DISTINCT payload, recipients FROM wp_mailqueue_outbox") == (
        (None, None),
    )


def test_an_outage_sends_nothing_directly_and_loses_nothing(shop, gateway, deliver, direct_server):
    first, *others = shop.orders(4)
    gateway.go_down()
    shop.complete(first)
    shop.complete(*others)
    assert gateway.batches() == [1], "the second request should have backed off"
    assert shop.warnings() == ["unreachable"]

    gateway.recover()
    shop.php(TICK)

    assert recipients(deliver()) == customers(4)
    assert direct_server.received == []
    assert shop.warnings() == shop_warnings() == []


def test_the_scheduled_sync_backs_off(shop, gateway):
    gateway.go_down()
    shop.php(TICK * 3)

    assert len(gateway.requests) == 1
    gateway.recover()
    shop.sync()
    assert shop_warnings() == []


def test_a_lost_answer_doubles_nothing(shop, gateway, deliver):
    gateway.fault = lambda body, forward: forward() and None
    shop.complete(*shop.orders(3))
    assert shop.outbox() == ["waiting"] * 3
    assert len(deliver()) == 3

    gateway.recover()
    shop.sync()

    assert recipients(deliver()) == customers(3)


def test_mail_captured_before_a_fatal_error_is_still_posted(shop, deliver):
    with shop.start("complete( ...$args ); no_such_function();", *shop.orders(2)) as request:
        request.stdout.read()

    assert "no_such_function" in shop.errors()
    assert recipients(deliver()) == customers(2)


@pytest.mark.parametrize("service_has_it", [False, True])
def test_a_request_killed_while_posting_loses_nothing(service_has_it, shop, gateway, deliver):
    orders = shop.orders(3)

    def kill(body, forward):
        if service_has_it:
            forward()
        request.kill()

    gateway.fault = kill
    with shop.start("complete( ...$args );", *orders) as request:
        assert request.wait() == -9
    gateway.recover()
    shop.sync()

    assert recipients(deliver()) == customers(3)


def test_requests_that_flush_at_once_double_nothing(shop, gateway, deliver):
    orders = shop.orders(9)
    gateway.fault = lambda body, forward: time.sleep(0.1) or forward()
    for request in [shop.start("complete( ...$args );", *orders[n::3]) for n in range(3)]:
        with request:
            assert request.stdout.read() == "null"
    shop.sync()

    assert sorted(recipients(deliver())) == customers(9)


@pytest.mark.parametrize(
    ("disabled", "warnings"), [("", []), ("fastcgi_finish_request", ["unreachable"])]
)
def test_the_response_does_not_wait_for_a_slow_service(disabled, warnings, shop, gateway, tmp_path):
    """Where PHP cannot end the response first, the shop gives up on the service instead."""
    [order] = shop.orders(1)
    shop.add_code(
        f"add_action( 'wp_loaded', fn() => isset( $_GET['go'] ) && complete( {order} ) );"
    )
    answered, waited = threading.Event(), []
    gateway.fault = lambda body, forward: waited.append(answered.wait(10)) or forward()

    with Web(shop, tmp_path, disabled) as web:
        web.get("wp-login.php?go")
        answered.set()
        wait_for(Mail.objects.exists)

    assert waited == [True]
    assert shop.warnings() == warnings


def test_a_proxys_size_limit_halves_the_batch(shop, live_server, tmp_path, deliver):
    orders = shop.orders(5)
    with nginx(tmp_path, f"proxy_pass {live_server.url};") as proxy:
        shop.define(MAILQUEUE_URL=f"http://127.0.0.1:{proxy.port}")
        shop.php(
            "foreach ( $args as $n => $id ) { $args[0] = $id; %s }"
            % (ATTACH % "random_bytes( 1 === $n ? 1200000 : 300000 )"),
            *orders,
        )

    assert recipients(deliver()) == [to for to in customers(5) if to != "zakaznik1@example.cz"]
    assert shop.outbox() == ["posted", "refused", "posted", "posted", "posted"]
    [note] = shop.notes(orders[1])
    assert "refused by the mail queue (HTTP 413" in note


def test_a_400_for_every_request_blames_no_mail(shop, gateway, deliver):
    orders = shop.orders(4)
    gateway.fault = lambda body, forward: (400, b"<h1>Bad Request (400)</h1>")
    shop.complete(*orders)

    assert shop.outbox() == ["waiting"] * 4
    assert shop.notes(orders[0]) == []
    gateway.recover()
    shop.sync()
    assert recipients(deliver()) == customers(4)


@pytest.mark.parametrize("body", [b"<html>Under construction</html>", b"[]", b'{"policy": "x"}'])
def test_a_200_from_something_else_is_no_answer(body, shop, gateway):
    gateway.fault = lambda request, forward: (200, body)
    shop.complete(*shop.orders(1))

    assert shop.outbox() == ["waiting"]
    assert shop.warnings() == ["unreachable"]


def test_a_redirect_is_not_followed(shop, gateway):
    gateway.fault = lambda body, forward: (307, b"", {"location": f"{gateway.url}/other/"})
    shop.complete(*shop.orders(1))

    assert len(gateway.requests) == 1
    assert f"HTTP 307 → {gateway.url}/other/" in shop.sync()


def test_a_wrong_secret_only_delays_mail(shop, settings, deliver, direct_server):
    shop.define(MAILQUEUE_SECRET=WRONG_SECRET)
    shop.complete(*shop.orders(2))
    assert "refuses this shop’s secret" in shop.sync()

    settings.WEBHOOK_SECRETS = [*settings.WEBHOOK_SECRETS, WRONG_SECRET]

    assert shop.sync() is None
    assert recipients(deliver()) == customers(2)
    assert direct_server.received == []


def test_a_wrong_clock_is_named(shop):
    shop.add_code("namespace Mailqueue; function time() { return \\time() + 600; }")

    assert "clocks of the shop and the service differ" in shop.sync()


def test_a_stuck_outbox_mails_the_admin_once_each_time(shop, gateway, direct_server):
    for episode, order in enumerate(shop.orders(2)):
        gateway.go_down()
        shop.complete(order)
        age_outbox(shop, minutes=14)
        shop.sync()
        assert len(direct_server.received) == episode

        age_outbox(shop, minutes=1)
        shop.sync()
        shop.sync()
        assert direct_server.recipients == ["majitel@example.cz"] * (episode + 1)
        gateway.recover()
        shop.sync()

    alarm = direct_server.received[0].message
    assert alarm["Subject"] == "[Žlutý kůň] The shop’s mail is not leaving"
    assert "HTTP 502 Bad Gateway" in alarm.get_content()


def test_the_service_hears_of_an_outbox_that_cannot_be_posted(shop, gateway):
    gateway.fault = lambda body, forward: (
        (500, b"") if json.loads(body)["type"] == "mail.enqueue" else forward()
    )
    shop.complete(*shop.orders(2))
    age_outbox(shop, minutes=6)
    shop.sync()

    assert shop_warnings() == ["unreachable", "outbox_growing"]
    assert Shop.load().outbox_waiting == 2


def test_a_failure_is_remembered_though_the_options_table_cannot_hold_its_words(shop, gateway):
    gateway.fault = lambda body, forward: (502, "Back soon 🚧".encode())
    shop.sql("ALTER TABLE wp_options MODIFY option_value longtext CHARSET utf8mb3 NOT NULL")
    try:
        shop.complete(*shop.orders(1))
        assert shop.warnings() == ["unreachable"]
    finally:
        shop.sql("ALTER TABLE wp_options MODIFY option_value longtext NOT NULL")
