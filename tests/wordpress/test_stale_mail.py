"""Orders completed by mistake and set back, before their mail has gone."""

import pytest

from mailqueue.models import Mail
from mailqueue.queue import controls
from tests.wordpress import MARKS

pytestmark = MARKS

SET_BACK = "foreach ( $args as $id ) { wc_get_order( $id )->update_status( 'processing' ); }"
BIN = """foreach ( $args as $id ) {
    Mailqueue\\Site::has_hpos() ? wc_get_order( $id )->delete( false ) : wp_trash_post( $id );
}"""
# The stand-in for WooCommerce would leave a restored order a draft.
RESTORE = """add_filter( 'wp_untrash_post_status', 'wp_untrash_post_set_previous_status', 10, 3 );
foreach ( $args as $id ) {
    Mailqueue\\Site::has_hpos() ? wc_get_order( $id )->untrash() : wp_untrash_post( $id );
}"""


def set_back(shop, *orders):
    shop.php(SET_BACK, *orders)


def told_completed(mails):
    completed = {mail.subject for mail in Mail.objects.filter(kind="customer_completed_order")}
    return sorted(mail.recipients[0] for mail in mails if mail.subject in completed)


def test_a_hundred_orders_set_back_are_not_announced_until_completed_again(shop, deliver):
    orders = shop.orders(100)
    controls.pause()
    shop.complete(*orders)
    set_back(shop, *orders)
    controls.resume()

    assert told_completed(deliver()) == []
    assert Mail.objects.filter(reason="superseded").count() == 100
    shop.sync()
    assert "changed back" in " ".join(shop.notes(orders[0]))

    shop.complete(*orders)
    assert told_completed(deliver()) == sorted(f"zakaznik{n}@example.cz" for n in range(100))


def test_an_order_completed_twice_during_a_pause_is_announced_once(shop, deliver):
    (order,) = shop.orders(1)
    controls.pause()
    shop.complete(order)
    set_back(shop, order)
    shop.complete(order)
    controls.resume()

    assert told_completed(deliver()) == ["zakaznik0@example.cz"]
    shop.sync()
    assert "newer" in " ".join(shop.notes(order))


@pytest.mark.parametrize("shop_has_heard", [False, True])
def test_an_order_restored_from_the_bin_is_announced_once(shop, deliver, shop_has_heard):
    late, left, early = shop.orders(3)
    shop.complete(late, left, early)
    shop.php(BIN, late, left, early)
    shop.php(RESTORE, early)
    shop.sync()
    assert told_completed(deliver()) == ["zakaznik2@example.cz"]
    if shop_has_heard:
        shop.sync()

    shop.php(RESTORE, late)
    for _ in range(2):
        shop.sync()
        assert told_completed(deliver()) == ["zakaznik0@example.cz", "zakaznik2@example.cz"]
