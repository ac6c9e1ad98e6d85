<?php
/**
 * The box on an order's screen that lists its mails.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Admin;

use Mailqueue\Kinds;
use Mailqueue\OrderMail;
use Mailqueue\Outbox;
use Mailqueue\Pairing;
use Mailqueue\Site;
use Mailqueue\Truth\Rule;
use Mailqueue\Verdict;

final class OrderBox {
	public const CAPABILITY = 'edit_others_shop_orders';

	private const REFRESH = 'mailqueue_box';

	public static function register(): void {
		add_action( 'add_meta_boxes', self::add( ... ), 40, 2 );
		Refresh::offer( self::REFRESH, static fn( array $query ) => self::show( wc_get_order( absint( $query['order'] ?? 0 ) ) ) );
	}

	/** @param mixed $subject An order under HPOS, and otherwise a post of any type. */
	private static function add( mixed $screen, mixed $subject = null ): void {
		$order = 'shop_order' === $screen && $subject instanceof \WP_Post && Site::has_woocommerce() ? wc_get_order( $subject->ID ) : $subject;
		if ( $order instanceof \WC_Order && Pairing::is_paired() && current_user_can( self::CAPABILITY ) ) {
			$show = static function () use ( $order ): void {
				Result::show();
				self::show( $order );
			};
			add_meta_box( 'mailqueue-order', __( 'Mail queue', 'mailqueue' ), $show, null, 'side', 'high' );
		}
	}

	private static function show( mixed $order ): void {
		if ( ! $order instanceof \WC_Order ) {
			return;
		}
		$mails   = OrderMail::of_order( $order );
		$waiting = OrderMail::waiting( $mails );
		Refresh::open( self::REFRESH, $waiting ? array( 'order' => $order->get_id() ) : null );
		if ( ! $mails ) {
			printf( '<p>%s</p>', esc_html__( 'No mail of this order has gone through the queue in the last 90 days.', 'mailqueue' ) );
		}
		foreach ( $mails as $mail ) {
			printf(
				'<div class="mailqueue-mail mailqueue-%s"><strong>%s</strong><br>%s',
				esc_attr( $mail->state ),
				esc_html( Kinds::title( $mail->row->kind ) ),
				esc_html( $mail->standing() )
			);
			if ( self::is_overtaken( $mail ) ) {
				printf( '<p class="description">%s</p>', esc_html__( 'The order’s status has changed since, so the queue should cancel it when its turn comes.', 'mailqueue' ) );
			}
			if ( Resend::is_offered( $mail, $order ) ) {
				self::show_resend( $mail, $order->get_billing_email() );
			}
			echo '</div>';
		}
		$delay = $waiting ? Verdict::of_delay() : null;
		if ( $delay ) {
			printf( '<p>%s</p>', esc_html( $delay->text ) );
		}
		echo '</div>';
	}

	/** The service cancels a mail only at its turn, and staff who have undone a mistake want to know now. */
	private static function is_overtaken( OrderMail $mail ): bool {
		$payloads = OrderMail::WAITING === $mail->state ? Outbox::payloads( array( $mail->row ) ) : array();
		return Rule::is_untrue( (array) json_decode( (string) current( $payloads ), true ) );
	}

	/** A link, since the box lies inside the order's form. */
	private static function show_resend( OrderMail $mail, string $address ): void {
		printf( '<p class="description">%s</p>', esc_html__( 'If the address is wrong, correct it under Billing and update the order first.', 'mailqueue' ) );
		if ( $address ) {
			printf(
				'<a class="button" href="%s" data-mailqueue-address="%s" data-unsaved="%s">%s</a>',
				esc_url( Resend::url( $mail ) ),
				esc_attr( $address ),
				esc_attr__( 'The new address has not been saved. Update the order first.', 'mailqueue' ),
				/* translators: %s: an address */
				esc_html( sprintf( __( 'Send again to %s', 'mailqueue' ), $address ) )
			);
		}
	}
}
