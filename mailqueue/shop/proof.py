"""Whether the WordPress tables in this database are the paired shop's own, and in use."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from mailqueue.models import Shop

# The plugin writes the time of each sync here. In a copy of the tables, it stands still.
SYNCED_AT_OPTION = "mailqueue_synced_at"
FROZEN_AFTER = timedelta(minutes=2)
HPOS_OPTION = "woocommerce_custom_orders_table_enabled"

OPTION = "(SELECT option_value FROM `{wp}options` WHERE option_name = '%s')"
# Selects a `Proof`, and then the columns of a table `found` that the caller joins.
PROOF = f"""shop.site_token, shop.table_prefix, shop.hpos, shop.synced_at, shop.clock_skew_seconds,
    {OPTION % Shop.TOKEN_OPTION}, {OPTION % SYNCED_AT_OPTION}, {OPTION % HPOS_OPTION}, found.*
    FROM {Shop._meta.db_table} shop"""


class Proof(NamedTuple):
    """What the last sync said, and then what the tables say."""

    site_token: str
    table_prefix: str
    hpos: bool
    synced_at: datetime | None
    clock_skew_seconds: int
    token_option: str | None
    synced_at_option: str | None
    hpos_option: str | None

    def flaw(self, read_as: Shop) -> str:
        """A key of `tables.CAUSES`, or nothing."""
        if (self.token_option, self.table_prefix) != (self.site_token, read_as.table_prefix):
            return "foreign"
        # A shop that moved to another host left these tables behind, with the same token in them.
        if self.synced_at and (stamp := self.synced_at_option or "").isdecimal():
            synced_at = self.synced_at.replace(tzinfo=UTC).timestamp() + self.clock_skew_seconds
            if synced_at - int(stamp) > FROZEN_AFTER.total_seconds():
                return "frozen"
        # The storage that WooCommerce gave up still holds every order, with an old status.
        if self.hpos != read_as.hpos or self.hpos != (self.hpos_option == "yes"):
            return "storage"
        return ""
