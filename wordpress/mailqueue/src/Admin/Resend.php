<?php
/**
 * Makes a failed status mail anew, so that it goes to the address that its order has now.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Admin;

use Mailqueue\OrderMail;
use Mailqueue\Outbox;
use Mailqueue\StatusMail;

final class Resend {
	private const ACTION = 'mailqueue_resend';

	public static function register(): void {
		add_action( 'admin_post_' . self::ACTION, self::handle( ... ) );
	}

	/** Only the mail of the order's present status, since that of any other would be untrue. */
	public static function is_offered( OrderMail $mail, \WC_Order $order ): bool {
		return $mail->needs_staff() && Outbox::SETTLED === $mail->row->state && StatusMail::kind( $order ) === $mail->row->kind;
	}

	public static function url( OrderMail $mail ): string {
		$query = array(
			'action'   => self::ACTION,
			'order'    => $mail->row->order_id,
			'row'      => $mail->row->id,
			'_wpnonce' => wp_create_nonce( self::ACTION ),
		);
		return add_query_arg( $query, admin_url( 'admin-post.php' ) );
	}

	private static function handle(): void {
		check_admin_referer( self::ACTION );
		$order = current_user_can( OrderBox::CAPABILITY ) && function_exists( 'wc_get_order' ) ? wc_get_order( absint( $_GET['order'] ?? 0 ) ) : false;
		if ( ! $order instanceof \WC_Order ) {
			wp_die( esc_html__( 'That order does not exist, or you may not edit it.', 'mailqueue' ), 403 );
		}
		Result::finish( static fn() => self::resend( $order, absint( $_GET['row'] ?? 0 ) ), $order->get_edit_order_url() );
	}

	private static function resend( \WC_Order $order, int $row_id ): string {
		$mail = current( array_filter( OrderMail::of_order( $order ), static fn( OrderMail $mail ) => (int) $mail->row->id === $row_id ) );
		// Marked first, so that a double click sends one mail.
		if ( ! $mail || ! self::is_offered( $mail, $order ) || ! Outbox::change( $mail->row, array( 'is_resent' => 1 ) ) ) {
			throw new \RuntimeException( __( 'That mail has been sent again already, or the order’s status has changed.', 'mailqueue' ) );
		}
		$is_taken = false;
		try {
			$is_taken = StatusMail::send( $order );
		} finally {
			Outbox::change( $mail->row, array( 'is_resent' => (int) $is_taken ) );
		}
		if ( ! $is_taken ) {
			throw new \RuntimeException( __( 'WooCommerce did not send the mail. Check the order’s address, and that the mail is enabled under WooCommerce → Settings → Emails.', 'mailqueue' ) );
		}
		/* translators: %s: an address */
		return sprintf( __( 'The mail has been made again, for %s.', 'mailqueue' ), $order->get_billing_email() );
	}
}
