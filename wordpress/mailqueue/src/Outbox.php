<?php
/**
 * The table of captured mail. A row keeps its body until its outcome is known, in case the service loses it.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

/**
 * A row is waiting, then posted, then settled once its outcome is known; a refused row waits for
 * staff. A settled row names nobody, and is posted again if the service has news of its mail. `noted`
 * is the last outcome, as "state:reason".
 */
final class Outbox {
	public const WAITING = 'waiting';
	public const REFUSED = 'refused';
	public const POSTED  = 'posted';
	public const SETTLED = 'settled';

	/** The columns that can name a person, emptied. */
	public const NAMELESS = array(
		'payload'    => null,
		'recipients' => null,
		'error'      => null,
		'size'       => 0,
	);

	private const ALWAYS_FITS_BYTES = 500_000;
	private const LIFE_SECONDS      = 90 * DAY_IN_SECONDS;
	private const COLUMNS           = 'id, uuid, state, kind, order_id, created_at, recipients, size, error, noted';

	public static function table(): string {
		global $wpdb;
		return $wpdb->prefix . 'mailqueue_outbox';
	}

	/**
	 * Stores all or none, and returns whether it did.
	 *
	 * @param array ...$mails As the webhook takes them.
	 */
	public static function add( array ...$mails ): bool {
		global $wpdb;
		$rows = array();
		foreach ( $mails as $mail ) {
			$payload = json_encode( $mail, JSON_UNESCAPED_SLASHES );
			if ( false === $payload ) {
				return false;
			}
			$values = array( $mail['id'], self::WAITING, $mail['kind'], $mail['order_id'] ?? 0, time(), json_encode( $mail['recipients'] ), strlen( $payload ), $payload );
			$rows[] = $wpdb->prepare( '(%s, %s, %s, NULLIF(%d, 0), %d, %s, %d, %s)', $values );
		}
		// Not insert(), which first asks for the table's columns. The statement is all ASCII anyway.
		$statement = 'INSERT INTO ' . self::table() . ' (uuid, state, kind, order_id, created_at, recipients, size, payload) VALUES ' . implode( ',', $rows );
		return self::fits( strlen( $statement ) ) && count( $mails ) === Sql::insert( $statement );
	}

	/** @return array<string, object> Those of these rows that exist, without their bodies. */
	public static function by_uuid( array $uuids ): array {
		global $wpdb;
		$rows = $uuids ? $wpdb->get_results( 'SELECT ' . self::COLUMNS . ' FROM ' . self::table() . ' WHERE ' . Sql::one_of( 'uuid', $uuids ) ) : array();
		return array_column( (array) $rows, null, 'uuid' );
	}

	/** @return object[] Rows in a state, oldest first, without their bodies. */
	public static function rows( string $state, int $limit, int $after_id = 0 ): array {
		global $wpdb;
		return (array) $wpdb->get_results(
			$wpdb->prepare(
				'SELECT ' . self::COLUMNS . ' FROM ' . self::table() . ' WHERE state = %s AND id > %d ORDER BY id LIMIT %d',
				$state,
				$after_id,
				$limit
			)
		);
	}

	public static function find( int $id ): ?object {
		global $wpdb;
		return $wpdb->get_row( $wpdb->prepare( 'SELECT * FROM ' . self::table() . ' WHERE id = %d', $id ) );
	}

	/** @return string[] The body of each of these rows that still has one. */
	public static function payloads( array $rows ): array {
		global $wpdb;
		return $wpdb->get_col(
			'SELECT payload FROM ' . self::table() . ' WHERE payload IS NOT NULL AND ' . Sql::among( $rows ) . ' ORDER BY id'
		);
	}

	public static function count( string $state ): int {
		global $wpdb;
		return (int) $wpdb->get_var( $wpdb->prepare( 'SELECT COUNT(*) FROM ' . self::table() . ' WHERE state = %s', $state ) );
	}

	/** Whether so many mails of a kind were stored in the last so many seconds. */
	public static function has_recent( string $kind, int $mails, int $seconds ): bool {
		global $wpdb;
		// Naming every state lets the query use the index on (state, created_at).
		$any_state = Sql::one_of( 'state', array( self::WAITING, self::REFUSED, self::POSTED, self::SETTLED ) );
		$query     = 'SELECT id FROM ' . self::table() . " WHERE $any_state AND created_at > %d AND kind = %s LIMIT %d";
		return count( $wpdb->get_col( $wpdb->prepare( $query, time() - $seconds, $kind, $mails ) ) ) === $mails;
	}

	/** How long the oldest waiting row has waited. */
	public static function age_seconds(): int {
		$oldest = self::rows( self::WAITING, 1 );
		return $oldest ? max( 0, time() - (int) $oldest[0]->created_at ) : 0;
	}

	/** Moves those of these rows that are still in the one state to the other. */
	public static function move( array $rows, string $from, string $to ): void {
		global $wpdb;
		$wpdb->query( $wpdb->prepare( 'UPDATE ' . self::table() . ' SET state = %s WHERE state = %s AND ' . Sql::among( $rows ), $to, $from ) );
	}

	/** Sets a field of these mails to true, without reading them. */
	public static function flag( array $uuids, string $field ): void {
		global $wpdb;
		if ( $uuids ) {
			$start = $wpdb->prepare( '%s', "{\"$field\":true," );
			$wpdb->query( 'UPDATE ' . self::table() . " SET payload = CONCAT($start, SUBSTRING(payload, 2)) WHERE " . Sql::one_of( 'uuid', $uuids ) );
		}
	}

	/** Changes a row unless another process has since it was read. Returns whether it did. */
	public static function change( object $row, array $values ): bool {
		global $wpdb;
		return 1 === $wpdb->update( self::table(), $values, self::as_read( $row ) );
	}

	/** As change(): records the row's outcome, and drops all that names a person. */
	public static function settle( object $row, string $noted ): bool {
		return self::change( $row, array( 'state' => self::SETTLED ) + compact( 'noted' ) + self::NAMELESS );
	}

	public static function prune(): void {
		global $wpdb;
		$wpdb->query( $wpdb->prepare( 'DELETE FROM ' . self::table() . ' WHERE state = %s AND created_at < %d', self::SETTLED, time() - self::LIFE_SECONDS ) );
	}

	private static function as_read( object $row ): array {
		return wp_array_slice_assoc( (array) $row, array( 'id', 'state', 'noted' ) );
	}

	/** A statement over the server's limit would cost the shop its connection in mid-request. */
	private static function fits( int $bytes ): bool {
		global $wpdb;
		return $bytes < self::ALWAYS_FITS_BYTES || $bytes < 0.95 * (int) $wpdb->get_var( 'SELECT @@max_allowed_packet' );
	}
}
