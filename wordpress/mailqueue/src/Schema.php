<?php
/**
 * The plugin's tables. A must-use plugin has no activation hook, so the sync creates them.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Schema {
	private const OPTION  = 'mailqueue_schema';
	private const VERSION = '3';

	public static function exists(): bool {
		return (bool) Option::get( self::OPTION );
	}

	/** Has the next sync look at the tables again. */
	public static function doubt(): void {
		Option::set( self::OPTION, 'doubted' );
	}

	public static function ensure(): void {
		global $wpdb;
		if ( self::VERSION === Option::get( self::OPTION ) ) {
			return;
		}
		require_once ABSPATH . 'wp-admin/includes/upgrade.php';
		$collation = $wpdb->get_charset_collate();
		dbDelta(
			array(
				'CREATE TABLE ' . Outbox::table() . " (
					id bigint(20) unsigned NOT NULL AUTO_INCREMENT,
					uuid char(36) NOT NULL,
					state varchar(10) NOT NULL,
					kind varchar(100) NOT NULL,
					order_id bigint(20) unsigned DEFAULT NULL,
					created_at bigint(20) unsigned NOT NULL,
					recipients mediumtext,
					size int(10) unsigned NOT NULL,
					payload longblob,
					error text,
					noted varchar(100) NOT NULL DEFAULT '',
					expected_at bigint(20) unsigned NOT NULL DEFAULT 0,
					is_resent tinyint(1) NOT NULL DEFAULT 0,
					PRIMARY KEY  (id),
					KEY state (state,id),
					KEY age (state,created_at),
					KEY uuid (uuid),
					KEY order_id (order_id)
				) $collation",
				'CREATE TABLE ' . Reports::table() . " (
					id bigint(20) unsigned NOT NULL AUTO_INCREMENT,
					topic varchar(20) NOT NULL,
					report text NOT NULL,
					PRIMARY KEY  (id),
					KEY topic (topic,id)
				) $collation",
				Restock\LastNotified::definition() . " $collation",
			)
		);
		if ( '1' === Option::get( self::OPTION ) ) {
			// Version 1 kept failed mail in case staff retried it. The news starts only now, so ask once more.
			$wpdb->update( Outbox::table(), array( 'state' => Outbox::POSTED ), array( 'state' => Outbox::SETTLED ) );
		}
		Option::set( self::OPTION, self::VERSION );
	}
}
