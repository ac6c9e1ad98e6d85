"""The stock status of products and variations, beside what was last recorded of it.

These are plain SELECTs, which take no row locks. An INSERT or UPDATE that joined the shop's tables
would lock every row that it read, and stall the checkout.
"""

from collections.abc import Collection
from typing import NamedTuple

from django.db import connection

from mailqueue.models import Stock, StockEvent, StockStatus
from mailqueue.shop.tables import reading, select

IS_PRODUCT = "post.post_type IN ('product', 'product_variation')"

# Statuses become numbers here, so that no text of the shop's meets a collation of ours.
STATUS = f"""CASE LOWER(TRIM(COALESCE(meta_value, '')))
    WHEN '' THEN 0
    WHEN 'instock' THEN {StockStatus.INSTOCK}
    WHEN 'onbackorder' THEN {StockStatus.ONBACKORDER}
    WHEN 'outofstock' THEN {StockStatus.OUTOFSTOCK}
    ELSE {StockStatus.OTHER} END"""

# Of duplicate meta rows WordPress reads the first. The MIN finds it, with its status as the
# last digit.
DIFFERENCES = f"""STRAIGHT_JOIN live.post_id, stock.id, stock.unconfirmed, live.status
    FROM (
        SELECT post_id, MOD(MIN(meta_id * 10 + {STATUS}), 10) AS status
        FROM `{{wp}}postmeta` WHERE meta_key = '_stock_status' GROUP BY post_id
    ) AS live
    LEFT JOIN {Stock._meta.db_table} AS stock ON stock.product_id = live.post_id
    JOIN `{{wp}}posts` AS post ON post.ID = live.post_id
    WHERE live.status <> 0 AND NOT stock.status <=> live.status
        AND {IS_PRODUCT} AND post.post_status <> 'trash'"""

VANISHED = f"""stock.id FROM {Stock._meta.db_table} AS stock
    LEFT JOIN `{{wp}}posts` AS post ON post.ID = product_id WHERE post.ID IS NULL"""


class Difference(NamedTuple):
    product_id: int
    # The key of its `Stock`; None for a product not seen before.
    key: int | None
    unconfirmed: int | None
    live: int


def stock_differences() -> list[Difference]:
    """Products whose status is not the recorded one. One with no status just now is left out."""
    with reading() as shop:
        return list(map(Difference._make, select(shop, DIFFERENCES)))


def vanished_stock() -> list[int]:
    """The keys of the `Stock` whose products have been deleted."""
    with reading() as shop:
        return [key for (key,) in select(shop, VANISHED)]


def named(words: Collection[str]) -> list[int]:
    """The products with stock events whose titles hold all these words, by the shop's collation."""
    query = f"""ID FROM `{{wp}}posts` post WHERE {IS_PRODUCT}
        AND ID IN (SELECT product_id FROM {StockEvent._meta.db_table})"""
    # WordPress stores "&" in a title either way.
    has_word = " AND REPLACE(post_title, '&amp;', '&') LIKE %s"
    patterns = [f"%{connection.ops.prep_for_like_query(word)}%" for word in words]
    with reading() as shop:
        return [key for (key,) in select(shop, query + has_word * len(words), patterns)]


def product_links(ids: Collection[int]) -> dict[int, tuple[str, str]]:
    """The title of each product, and its page in wp-admin. A variation is edited in its parent."""
    query = f"ID, post_title, post_parent FROM `{{wp}}posts` post WHERE {IS_PRODUCT} AND ID IN %s"
    with reading() as shop:
        rows = select(shop, query, [(0, *ids)])
    admin_url = shop.admin_url.rstrip("/")
    return {
        key: (title, admin_url and f"{admin_url}/post.php?post={parent or key}&action=edit")
        for key, title, parent in rows
    }
