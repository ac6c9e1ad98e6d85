"""The only code that knows WooCommerce's tables. It never writes to them."""

from mailqueue.shop.access import Unreadable, problem
from mailqueue.shop.orders import order_status
from mailqueue.shop.products import Difference, product_links, stock_differences, vanished_products

__all__ = [
    "Difference",
    "Unreadable",
    "order_status",
    "problem",
    "product_links",
    "stock_differences",
    "vanished_products",
]
