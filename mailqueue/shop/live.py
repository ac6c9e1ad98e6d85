"""The live status of orders and products, from whichever storage WooCommerce uses."""

import logging
import time
from collections.abc import Collection

from mailqueue.models import Shop
from mailqueue.shop import tables
from mailqueue.shop.tables import Unreadable

logger = logging.getLogger(__name__)

HPOS = "id, status FROM `{wp}wc_orders` WHERE id IN %s AND type = 'shop_order'"
POSTS = "ID AS id, post_status AS status FROM `{wp}posts` WHERE ID IN %s AND post_type='shop_order'"
# Of duplicate meta rows WordPress reads the first.
STOCK = """ID AS id, (
        SELECT LOWER(TRIM(meta_value)) FROM `{wp}postmeta`
        WHERE post_id = post.ID AND meta_key = '_stock_status' ORDER BY meta_id LIMIT 1
    ) AS status FROM `{wp}posts` post WHERE ID IN %s"""

# While a table stays locked, one mail in this long waits for it, and not every mail.
REST_SECONDS = 10
resting_until = 0.0
# The shop as of the last read that worked, which saves asking for its tables' names.
last_shop: Shop | None = None


def statuses(kind: str, ids: Collection[int]) -> dict[int, str]:
    """Such as "on-hold". What is gone, or cannot be read at once, is left out."""
    global resting_until
    if time.monotonic() < resting_until:
        return {}
    try:
        rows = read(kind, list(ids))
    except Unreadable as error:
        if error.code == "busy":
            logger.warning("The shop's tables are locked, so only its reports check the mail")
            resting_until = time.monotonic() + REST_SECONDS
        return {}
    return {key: status.removeprefix("wc-") for key, status in rows if status}


def read(kind: str, ids: list[int]) -> list[tuple]:
    global last_shop

    def read_as(shop: Shop) -> list[tuple]:
        query = STOCK if kind == "product" else HPOS if shop.hpos else POSTS
        return tables.select_verified(shop, query, [ids])

    if shop := last_shop:
        try:
            return read_as(shop)
        except Unreadable as error:
            if error.code == "busy":
                raise
            # The shop may have changed since.
            last_shop = None
    shop = tables.paired_shop()
    rows, last_shop = read_as(shop), shop
    return rows
