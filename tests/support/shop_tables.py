"""As much of WordPress's and WooCommerce's tables as the service reads, with their indexes."""

from django.db import connection

from mailqueue import clock
from mailqueue.models import Shop

TOKEN = "the-paired-site"
DEFINITIONS = {
    "options": "option_name varchar(191) PRIMARY KEY, option_value longtext NOT NULL",
    "posts": """ID bigint unsigned PRIMARY KEY, post_title text, post_parent bigint unsigned,
        post_status varchar(20) NOT NULL, post_type varchar(20) NOT NULL,
        KEY type_status_date (post_type, post_status, ID)""",
    "postmeta": """meta_id bigint unsigned AUTO_INCREMENT PRIMARY KEY,
        post_id bigint unsigned NOT NULL, meta_key varchar(255), meta_value longtext,
        KEY post_id (post_id), KEY meta_key (meta_key(191))""",
    "wc_orders": "id bigint unsigned PRIMARY KEY, status varchar(20), type varchar(20)",
}


class ShopTables:
    """The paired shop's tables, written through a connection of their own as WordPress would."""

    def __init__(self, server, prefix="wp_", options="COLLATE utf8mb4_general_ci"):
        self.prefix, self.options = prefix, options
        self.connection = server.connect(connection.settings_dict["NAME"])

    def __enter__(self):
        for name, columns in DEFINITIONS.items():
            self.sql(f"CREATE TABLE {{wp}}{name} ({columns}) {self.options}")
        self.set_option(Shop.TOKEN_OPTION, TOKEN)
        Shop.load()
        Shop.objects.update(
            url="https://example.cz",
            admin_url="https://example.cz/wp-admin/",
            site_token=TOKEN,
            table_prefix=self.prefix,
            synced_at=clock.now(),
        )
        return self

    def __exit__(self, *details):
        self.connection.rollback()
        self.sql("UNLOCK TABLES")
        self.sql("DROP TABLE IF EXISTS " + ", ".join(self.prefix + name for name in DEFINITIONS))
        self.connection.close()

    def sql(self, query, *values):
        with self.connection.cursor() as cursor:
            cursor.execute(query.replace("{wp}", self.prefix), values or None)
            return cursor.fetchall()

    def set_option(self, name, value):
        self.sql("REPLACE INTO {wp}options VALUES (%s, %s)", name, value)

    def use_hpos(self):
        self.set_option("woocommerce_custom_orders_table_enabled", "yes")
        Shop.objects.update(hpos=True)

    def set_order(self, order_id, status, *, hpos=False):
        if hpos:
            self.sql("REPLACE INTO {wp}wc_orders VALUES (%s, %s, 'shop_order')", order_id, status)
        else:
            self.add_post(order_id, "shop_order", status)

    def add_post(self, post_id, type, status="publish", title="Hrnek", parent=0):
        query = "REPLACE INTO {wp}posts VALUES (%s, %s, %s, %s, %s)"
        self.sql(query, post_id, title, parent, status, type)

    def add_meta(self, post_id, value, key="_stock_status"):
        self.sql("INSERT INTO {wp}postmeta VALUES (NULL, %s, %s, %s)", post_id, key, value)

    def add_product(self, product_id, stock, type="product", **details):
        self.add_post(product_id, type, **details)
        self.add_meta(product_id, stock)

    def add_products(self, count, stock, other_meta=1):
        """Products 1 to `count`, each with its meta rows together, as WooCommerce leaves them."""
        digits = "(" + " UNION ALL ".join(f"SELECT {n} AS n" for n in range(10)) + ")"
        places = range(len(str(count - 1)))
        number = " + ".join(f"d{place}.n * {10**place}" for place in places)
        self.sql(
            f"INSERT INTO {{wp}}posts SELECT 1 + {number}, 'Hrnek', 0, 'publish', 'product'"
            f" FROM {', '.join(f'{digits} d{place}' for place in places)}"
            f" WHERE {number} < {count} ORDER BY 1"
        )
        keys = " UNION ALL ".join(f"SELECT '_price{n or ''}', '100'" for n in range(other_meta))
        self.sql(
            "INSERT INTO {wp}postmeta SELECT NULL, ID, k, v FROM {wp}posts,"
            f" (SELECT '_stock_status' AS k, %s AS v UNION ALL {keys}) meta ORDER BY ID",
            stock,
        )

    def set_stock(self, stock, *ids):
        """Of these products, or of all."""
        query = "UPDATE {wp}postmeta SET meta_value = %s WHERE meta_key = '_stock_status'"
        self.sql(query + (" AND post_id IN %s" if ids else ""), stock, *([ids] if ids else []))
