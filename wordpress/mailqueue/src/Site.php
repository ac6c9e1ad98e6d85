<?php
/**
 * What this shop runs, and what the service needs to know about it.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

use Automattic\WooCommerce\Utilities\OrderUtil;

final class Site {
	public static function has_woocommerce(): bool {
		return (bool) did_action( 'woocommerce_init' );
	}

	public static function has_hpos(): bool {
		return self::has_woocommerce() && OrderUtil::custom_orders_table_usage_is_enabled();
	}

	/** @return string[] The main files of the active plugins, without the must-use ones. */
	public static function plugin_files(): array {
		return array( ...wp_get_active_and_valid_plugins(), ...( is_multisite() ? wp_get_active_network_plugins() : array() ) );
	}

	/** The fields of a sync. */
	public static function facts(): array {
		global $wpdb;
		return array(
			'url'                 => Pairing::address(),
			'admin_url'           => admin_url(),
			'site_token'          => Pairing::token(),
			'table_prefix'        => $wpdb->prefix,
			'hpos'                => self::has_hpos(),
			'time_zone'           => wp_timezone_string(),
			'from_address'        => (string) get_option( 'woocommerce_email_from_address' ),
			'plugin_version'      => get_file_data( MAILQUEUE_PLUGIN_FILE, array( 'Version' ) )[0],
			'php_version'         => PHP_VERSION,
			'wordpress_version'   => get_bloginfo( 'version' ),
			'woocommerce_version' => self::has_woocommerce() ? WC()->version : '',
			'outbox_waiting'      => Outbox::count( Outbox::WAITING ),
			'outbox_refused'      => Outbox::count( Outbox::REFUSED ),
			'outbox_age_seconds'  => Outbox::age_seconds(),
			'direct_failures'     => Incidents::count( 'direct_failed' ),
			'kinds'               => (object) Kinds::offered(),
			'warnings'            => Warnings::codes( for_service: true ),
			'now'                 => gmdate( DATE_ATOM ),
		);
	}
}
