<?php
/**
 * Notices the changes of orders and products whose mail waits, and keeps them until they are told.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Truth;

use Mailqueue\Client;
use Mailqueue\Flush;
use Mailqueue\Outbox;
use Mailqueue\Reports;
use Mailqueue\RequestEnd;
use Mailqueue\Restock\Notifiers;
use Mailqueue\Sql;

final class Changes {
	/** @var array<string, array<int, true>> What this request has changed, by type and id. */
	private static array $unsaved = array();

	public static function register(): void {
		foreach ( array( 'woocommerce_order_status_changed', 'woocommerce_trash_order', 'woocommerce_untrash_order', 'woocommerce_delete_order' ) as $hook ) {
			add_action( $hook, static fn( mixed $id ) => self::note( Statuses::ORDER, $id ), PHP_INT_MIN );
		}
		foreach ( array( 'woocommerce_product_set_stock_status', 'woocommerce_variation_set_stock_status' ) as $hook ) {
			add_action( $hook, static fn( mixed $id ) => self::note( Statuses::PRODUCT, $id ), PHP_INT_MIN );
		}
		// Without HPOS, wp-admin bins, restores and deletes an order behind WooCommerce's back.
		add_action( 'transition_post_status', static fn( mixed $to, mixed $from, mixed $post ) => $to === $from || self::note_post( $post ), PHP_INT_MIN, 3 );
		add_action( 'deleted_post', static fn( mixed $id, mixed $post = null ) => self::note_post( $post ), PHP_INT_MIN, 2 );
	}

	public static function note( string $type, mixed $id ): void {
		if ( is_numeric( $id ) && Client::is_ready() ) {
			self::$unsaved[ $type ][ (int) $id ] = true;
			RequestEnd::add( 'changes', self::finish( ... ) );
		}
	}

	/** Keeps those of this request's changes that a waiting mail hangs on. Returns whether any does. */
	public static function save(): bool {
		$changed       = self::$unsaved;
		self::$unsaved = array();
		$is_any        = false;
		foreach ( $changed as $type => $ids ) {
			foreach ( array_chunk( self::that_matter( $type, array_keys( $ids ) ), Reporter::IDS_A_ROW ) as $chunk ) {
				$is_any = Reports::add( $type, $chunk ) || $is_any;
			}
		}
		return $is_any;
	}

	private static function note_post( mixed $post ): void {
		if ( 'shop_order' === ( $post->post_type ?? null ) ) {
			self::note( Statuses::ORDER, $post->ID );
		}
	}

	/** Even during a back-off: the service may be back, and about to send the mail. */
	private static function finish(): void {
		if ( self::save() ) {
			Flush::run();
		}
	}

	/** @return int[] Those with waiting mail. A change is left out if it made that mail itself, which saves a request. */
	private static function that_matter( string $type, array $ids ): array {
		$changed = array_flip( $ids );
		$mails   = array_filter( self::waiting( $type, $ids ), static fn( object $mail ) => isset( $changed[ $mail->about['id'] ?? 0 ] ) );
		$now     = $mails ? Statuses::of( $type, $ids ) : array();
		$found   = array();
		foreach ( $mails as $mail ) {
			$is_new = Outbox::WAITING === $mail->state && $mail->created_at >= (int) ( $_SERVER['REQUEST_TIME'] ?? 0 );
			if ( ! $is_new || ( $now[ $mail->about['id'] ] ?? null ) !== $mail->about['state'] ) {
				$found[ $mail->about['id'] ] = true;
			}
		}
		return array_keys( $found );
	}

	/** @return object[] Unfinished mail that may be about these, each with its `announces` as `about`. */
	private static function waiting( string $type, array $ids ): array {
		global $wpdb;
		$values = Statuses::ORDER === $type ? $ids : Notifiers::kinds();
		$rows   = ! $values ? array() : (array) $wpdb->get_results(
			// Only that field leaves the database, and not the message beside it.
			"SELECT DISTINCT state, created_at, SUBSTRING_INDEX(SUBSTRING_INDEX(payload, '\"announces\":', -1), '}', 1) AS about FROM " . Outbox::table()
			. ' WHERE ' . Sql::one_of( 'state', array( Outbox::WAITING, Outbox::REFUSED, Outbox::POSTED ) )
			. ' AND ' . Sql::one_of( Statuses::ORDER === $type ? 'order_id' : 'kind', $values ) . " AND LOCATE('\"announces\":{', payload)"
		);
		foreach ( $rows as $row ) {
			$row->about = json_decode( "$row->about}", true );
		}
		return $rows;
	}
}
