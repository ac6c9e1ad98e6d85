<?php
/**
 * Makes an order's status mail anew if it was cancelled while the order lay in the bin.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Truth;

use Mailqueue\Client;
use Mailqueue\OrderMail;
use Mailqueue\Policy;
use Mailqueue\Reports;
use Mailqueue\RequestEnd;
use Mailqueue\Site;
use Mailqueue\StatusMail;

/** The shop learns of a cancellation only at a sync, so a restored order is kept until its mail has ended. */
final class RestoredOrders {
	private const TOPIC          = 'restored';
	private const ORDERS_A_SYNC  = 1000;
	private const BUDGET_SECONDS = 10;

	public static function register(): void {
		add_action( 'woocommerce_untrash_order', self::keep( ... ) );
		add_action( 'untrashed_post', static fn( mixed $id ) => 'shop_order' === get_post_type( $id ) && self::keep( $id ) );
		add_action( 'mailqueue_synced', self::follow_up( ... ) );
	}

	/** At the request's end, since with HPOS WooCommerce goes on to mail the customer by itself. */
	private static function keep( mixed $order_id ): void {
		if ( Client::is_ready() ) {
			RequestEnd::add( "restored/$order_id", static fn() => Reports::add( self::TOPIC, (int) $order_id ) );
		}
	}

	private static function follow_up(): void {
		$rows     = Site::has_woocommerce() ? Reports::oldest( self::TOPIC, self::ORDERS_A_SYNC ) : array();
		$deadline = microtime( true ) + RequestEnd::limit( self::BUDGET_SECONDS );
		foreach ( $rows as $row ) {
			if ( microtime( true ) > $deadline ) {
				return;
			}
			$order = wc_get_order( $row->report );
			$mail  = $order instanceof \WC_Order ? self::newest_status_mail( $order ) : null;
			if ( OrderMail::WAITING === $mail?->state ) {
				continue;
			}
			// Removed first, so that an order on which PHP dies does not end every sync.
			Reports::remove( array( $row ) );
			// A mail that went directly leaves no row, and the customer would get a second.
			if ( $mail?->was_superseded() && Policy::handles( $mail->row->kind ) ) {
				StatusMail::send( $order );
			}
		}
	}

	private static function newest_status_mail( \WC_Order $order ): ?OrderMail {
		$is_status_mail = static fn( OrderMail $mail ) => StatusMail::kind( $order ) === $mail->row->kind;
		return current( array_filter( OrderMail::of_order( $order ), $is_status_mail ) ) ?: null;
	}
}
