"""python -m benchmarks.in_shop [PART…]: the plugin under PHP-FPM, and the same shop without it.

WORDPRESS_DIR, WOOCOMMERCE_DIR and WOOCOMMERCE_HPOS choose the shop, as they do for the tests.
"""

import statistics
import sys
import time

from benchmarks.bench import median_ms, report
from benchmarks.real_shop import RealShop, running
from tests.wordpress.site import ORDERS_LIST

# Each mail has 14 KB, of which 5 KB are random.
NEWSLETTER = """
add_action( 'wp_loaded', function () {
    for ( $n = 0; $n < ( $_GET['readers'] ?? 0 ); $n++ ) {
        $text = chunk_split( bin2hex( random_bytes( 2500 ) ) ) . str_repeat( "Novinky\\n", 1000 );
        wp_mail( "reader$n@example.cz", "Novinky $n", $text );
    }
    isset( $_GET['readers'] ) && exit;
} );"""
OLD_MAIL = """
INSERT INTO wp_mailqueue_outbox (uuid, state, kind, order_id, created_at, size, noted)
SELECT UUID(), 'settled', 'customer_completed_order', {first} + seq DIV 4, UNIX_TIMESTAMP(), 0,
       'sent:2027-01-02T10:00:00Z' FROM seq_1_to_{rows}"""
ROWS_A_PAGE = "update_user_meta( 1, 'edit_shop_order_per_page', $args[0] );"


def burst(shop: RealShop) -> None:
    shop.site.add_plugin("newsletter", "Newsletter", NEWSLETTER)
    for count in (50, 5000):
        readers = [f"reader{n}@example.cz" for n in range(count)]
        page = f"index.php?readers={count}"
        with shop.without_plugin(), shop.without_mail():
            report(f"{count} wp_mail()s that are built and dropped", f"{shop.timed(page):.2f} s")
        # nginx would give up on the larger burst.
        if count < 1000:
            with shop.without_plugin():
                report("  sent, without the plugin", f"{shop.timed(page):.2f} s")
                shop.check_received(readers)

        # The first three go directly.
        started, expected = time.perf_counter(), shop.taken() + count - 3
        report("  queued: the request", f"{shop.timed(page):.2f} s")
        shop.wait_until_taken(expected)
        report("  until the service has them all", f"{time.perf_counter() - started:.2f} s")
        shop.check_received(readers)
        report("  syncs until the outbox has their outcomes", str(shop.settle()))


def orders_list(shop: RealShop) -> None:
    orders = shop.site.orders(200)
    for page_rows, outbox_rows in ((20, 100), (200, 100_000)):
        shop.site.php(ROWS_A_PAGE, page_rows)
        shop.site.sql(OLD_MAIL.format(first=orders[0], rows=outbox_rows))
        ours, plain = [], []
        for _ in range(5):
            ours.append(median_ms(lambda: shop.timed(ORDERS_LIST), 3))
            with shop.without_plugin():
                plain.append(median_ms(lambda: shop.timed(ORDERS_LIST), 3))
        compare(f"A list of {page_rows} orders, {outbox_rows:,} rows in the outbox", ours, plain)


def bulk_change(shop: RealShop) -> None:
    def complete(count: int, mails: int) -> float:
        seconds = shop.timed(ORDERS_LIST, shop.web.bulk_query(shop.site.orders(count)))
        shop.check_received([f"zakaznik{n}@example.cz" for n in range(mails)])
        shop.settle()
        return 1000 * seconds

    for count in (5, 100):
        ours, plain, floor = [], [], []
        for _ in range(3):
            ours.append(complete(count, count))
            with shop.without_plugin():
                plain.append(complete(count, count))
                with shop.without_mail():
                    floor.append(complete(count, 0))
        compare(f"Completing {count} orders in wp-admin", ours, plain)
        report("  with the mail built and dropped", f"{statistics.median(floor):,.0f} ms")


def compare(measure: str, ours: list[float], plain: list[float]) -> None:
    with_it, without = statistics.median(ours), statistics.median(plain)
    report(measure, f"{with_it:,.0f} ms with the plugin, {without:,.0f} without")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (burst, orders_list, bulk_change)}
    for part in [parts[name] for name in sys.argv[1:] or parts]:
        with running() as shop:
            part(shop)
