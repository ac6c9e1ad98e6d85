<?php
/**
 * The table of captured mail. A row keeps its body until the service has it.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

/**
 * A row is waiting, then posted, then settled if its mail failed or was cancelled, since staff may
 * yet retry it. It is deleted once nothing more can be noted on an order. A refused row waits for staff.
 */
final class Outbox {
	public const WAITING = 'waiting';
	public const REFUSED = 'refused';
	public const POSTED  = 'posted';
	public const SETTLED = 'settled';

	private const ALWAYS_FITS_BYTES = 500_000;
	private const COLUMNS           = 'id, uuid, state, kind, order_id, created_at, recipients, size, error, noted';

	public static function table(): string {
		global $wpdb;
		return $wpdb->prefix . 'mailqueue_outbox';
	}

	/**
	 * Returns whether the row is stored.
	 *
	 * @param array $mail The mail as the webhook takes it.
	 */
	public static function add( array $mail ): bool {
		global $wpdb;
		$payload = json_encode( $mail, JSON_UNESCAPED_SLASHES );
		if ( false === $payload || ! self::fits( strlen( $payload ) ) ) {
			return false;
		}
		// Not insert(), which first asks for the table's columns. The statement is all ASCII anyway.
		return 1 === $wpdb->query(
			$wpdb->prepare(
				'INSERT INTO ' . self::table() . ' (uuid, state, kind, order_id, created_at, recipients, size, payload)
				VALUES (%s, %s, %s, NULLIF(%d, 0), %d, %s, %d, %s)',
				$mail['id'],
				self::WAITING,
				$mail['kind'],
				$mail['order_id'] ?? 0,
				time(),
				json_encode( $mail['recipients'] ),
				strlen( $payload ),
				$payload
			)
		);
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

	/** How long the oldest waiting row has waited. */
	public static function age_seconds(): int {
		$oldest = self::rows( self::WAITING, 1 );
		return $oldest ? max( 0, time() - (int) $oldest[0]->created_at ) : 0;
	}

	/** The service has these mails: forget all but what an order's note needs. */
	public static function mark_posted( array $rows ): void {
		global $wpdb;
		$unposted = 'payload IS NOT NULL AND ' . Sql::among( $rows );
		$wpdb->query( 'DELETE FROM ' . self::table() . " WHERE order_id IS NULL AND $unposted" );
		$wpdb->query(
			$wpdb->prepare( 'UPDATE ' . self::table() . " SET state = %s, payload = NULL, recipients = NULL WHERE $unposted", self::POSTED )
		);
	}

	/** Changes a row unless another process has since it was read. Returns whether it did. */
	public static function change( object $row, array $values ): bool {
		global $wpdb;
		return 1 === $wpdb->update( self::table(), $values, self::as_read( $row ) );
	}

	/** Deletes a row unless another process has changed it since it was read. Returns whether it did. */
	public static function remove( object $row ): bool {
		global $wpdb;
		return 1 === $wpdb->delete( self::table(), self::as_read( $row ) );
	}

	/** @return object[] The rows that still hold a mail to this address. */
	public static function addressed_to( string $address ): array {
		global $wpdb;
		return (array) $wpdb->get_results(
			$wpdb->prepare(
				'SELECT ' . self::COLUMNS . ' FROM ' . self::table() . ' WHERE LOWER(recipients) LIKE %s',
				'%' . $wpdb->esc_like( (string) json_encode( strtolower( $address ) ) ) . '%'
			)
		);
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
