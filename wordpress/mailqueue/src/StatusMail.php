<?php
/**
 * WooCommerce's mail that tells the customer of an order's present status.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class StatusMail {
	public static function kind( \WC_Order $order ): string {
		return 'customer_' . strtr( $order->get_status(), '-', '_' ) . '_order';
	}

	/** Has WooCommerce make it anew. Returns whether it was queued or sent. */
	public static function send( \WC_Order $order ): bool {
		$kind  = self::kind( $order );
		$email = current( wp_list_filter( WC()->mailer()->get_emails(), array( 'id' => $kind ) ) );
		if ( ! $email ) {
			return false;
		}
		$is_taken = false;
		$listener = static function ( mixed $result, mixed $id ) use ( $kind, &$is_taken ): void {
			$is_taken = $is_taken || ( $result && $id === $kind );
		};
		// Gateways and shipping methods add their instructions to the mail only once they are loaded.
		WC()->payment_gateways();
		WC()->shipping();
		add_action( 'woocommerce_email_sent', $listener, 10, 2 );
		$email->trigger( $order->get_id() );
		remove_action( 'woocommerce_email_sent', $listener );
		return $is_taken;
	}
}
