<?php
/**
 * Facts that wait for a sync or a flush to act on them, each under a topic.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Reports {
	public const DIRECT = 'direct';
	public const ERASE  = 'erase';

	public static function table(): string {
		global $wpdb;
		return $wpdb->prefix . 'mailqueue_reports';
	}

	/** Returns whether the report is stored. */
	public static function add( string $topic, mixed $report ): bool {
		global $wpdb;
		return 1 === Sql::insert(
			$wpdb->prepare( 'INSERT INTO ' . self::table() . ' (topic, report) VALUES (%s, %s)', $topic, wp_json_encode( $report ) )
		);
	}

	/** @return object[] The oldest rows, each with its id and report. */
	public static function oldest( string $topic, int $limit ): array {
		global $wpdb;
		$rows = (array) $wpdb->get_results(
			$wpdb->prepare( 'SELECT id, report FROM ' . self::table() . ' WHERE topic = %s ORDER BY id LIMIT %d', $topic, $limit )
		);
		foreach ( $rows as $row ) {
			$row->report = json_decode( $row->report, true );
		}
		return $rows;
	}

	public static function remove( array $rows ): void {
		global $wpdb;
		$wpdb->query( 'DELETE FROM ' . self::table() . ' WHERE ' . Sql::among( $rows ) );
	}
}
