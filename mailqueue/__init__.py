"""A rate-capped mail queue for WooCommerce shops."""
