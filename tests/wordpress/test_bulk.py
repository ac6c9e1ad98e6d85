"""A hundred orders completed at once, against the service as it runs in production."""

import pytest

from tests.support.waiting import wait_for
from tests.support.webhook import MailJson
from tests.wordpress import MARKS
from tests.wordpress.site import ORDERS_LIST

pytestmark = MARKS

ORDERS = 100
PER_MINUTE = 1200


def bulk_complete(web, orders):
    return web.get(ORDERS_LIST, params=web.bulk_query(orders), allow_redirects=False)


@pytest.mark.parametrize("service_is_down", [False, True])
def test_a_bulk_arrives_once_each_under_the_cap_with_one_note_each(
    service_is_down, new_shop, web, service, mail_server, direct_server
):
    shop = new_shop
    shop.define(MAILQUEUE_URL=service.url, MAILQUEUE_SECRET=service.secret)
    server = service.serve()
    service.run("configure", "--per-minute", PER_MINUTE)
    assert service.enqueue([MailJson()]) == ["queued"]
    mail_server.wait_for(1)
    wait_for(lambda: service.status()["counts"]["sent"])
    mail_server.received.clear()
    assert shop.sync() is None
    orders = shop.orders(ORDERS)

    if service_is_down:
        server.terminate()
        server.wait()
    assert bulk_complete(web, orders).ok
    if service_is_down:
        wait_for(lambda: shop.warnings() == ["unreachable"])
        assert shop.outbox() == ["waiting"] * ORDERS
        service.serve()
        shop.sync()
    mail_server.wait_for(ORDERS, seconds=60)
    wait_for(lambda: shop.sync() is None and not shop.outbox())

    assert sorted(mail_server.recipients) == sorted(
        f"zakaznik{n}@example.cz" for n in range(ORDERS)
    )
    assert mail_server.received[-1].at - mail_server.received[0].at > (ORDERS - 3) * 60 / PER_MINUTE
    assert direct_server.received == []
    for order in orders:
        [note] = shop.notes(order)
        assert "was sent" in note
