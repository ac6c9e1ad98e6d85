<?php
/**
 * WooCommerce's mail, which has a kind of its own and is often about an order.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Capture;

use Mailqueue\Client;
use Mailqueue\Incidents;
use Mailqueue\Kinds;
use Mailqueue\Truth\Announcement;
use Mailqueue\Truth\Statuses;

final class WooCommerceMail {
	/** The status that each kind announces. Not `failed`: a payment has failed even if that is rolled back. */
	private const STATUSES = array(
		'customer_completed_order'  => 'completed',
		'customer_cancelled_order'  => 'cancelled',
		'cancelled_order'           => 'cancelled',
		'customer_processing_order' => 'processing',
		'customer_on_hold_order'    => 'on-hold',
		'customer_refunded_order'   => 'refunded',
	);

	/** The WC_Email whose latest mail was queued. */
	private static ?object $queued = null;

	public static function register(): void {
		add_filter( 'woocommerce_mail_callback', self::wrap( ... ), PHP_INT_MAX, 2 );
		add_filter( 'woocommerce_email_log_enabled', self::silence_sent_note( ... ), PHP_INT_MAX, 3 );
	}

	/** Whether a mail gives its order a status that the database does not have. */
	public static function is_rolled_back( array $mail ): bool {
		$status = isset( $mail['order_id'] ) ? self::STATUSES[ $mail['kind'] ] ?? null : null;
		return $status && array_diff( Statuses::of( Statuses::ORDER, array( $mail['order_id'] ) ), array( $status ) );
	}

	private static function wrap( mixed $callback, mixed $email = null ): mixed {
		self::$queued = null;
		if ( ! is_object( $email ) || ! Client::is_ready() || ( new Origin() )->needs_true_result() ) {
			return $callback;
		}
		return static fn( mixed ...$arguments ) => self::send( static fn() => $callback( ...$arguments ), $email );
	}

	private static function send( callable $call, object $email ): mixed {
		$route  = Route::of( self::facts( $email ) );
		$result = Interception::around( $call, $route ? $route->deliver( ... ) : null );
		if ( $result && $route?->should_queue() && ! $route->reached_mailer && ! SiteMailer::is_blocked() ) {
			Incidents::record( 'bypassed' );
		}
		self::$queued = $route?->is_stored ? $email : null;
		// WooCommerce 11 takes nothing but true for a success, and some SMTP plugins return other values.
		return $route?->is_stored ? true : $result;
	}

	private static function facts( object $email ): array {
		$facts = array(
			'kind'     => Kinds::notice( Kinds::key( $email ), static fn() => $email->title ?? '' ),
			'customer' => self::customer( $email ),
		);
		$order = $email->object ?? null;
		// The order in a preview mail was never read from the database, but has a real-looking id.
		if ( $order instanceof \WC_Order && $order->get_object_read() && $order->get_id() ) {
			$facts['order_id'] = $order->get_id();
			$announces         = Announcement::of_order( $email, $facts['kind'], $order );
		} else {
			$announces = Announcement::of_restock( $email, $facts['kind'] );
		}
		return $facts + array_filter( compact( 'announces' ) );
	}

	/** Whom the mail is about, who need not be its recipient. */
	private static function customer( object $email ): ?array {
		$about                  = $email->object ?? null;
		$to                     = $email->recipient ?? null;
		list( $name, $address ) = match ( true ) {
			$about instanceof \WC_Order => array( "{$about->get_billing_first_name()} {$about->get_billing_last_name()}", $about->get_billing_email() ),
			$about instanceof \WP_User => array( "$about->first_name $about->last_name", $about->user_email ),
			is_string( $to ) && is_email( $to ) && $email instanceof \WC_Email && $email->is_customer_email() => array( '', $to ),
			default => array( '', '' ),
		};
		$customer = array(
			'name'  => trim( wp_check_invalid_utf8( $name, true ) ),
			'email' => wp_check_invalid_utf8( $address, true ),
		);
		return array_filter( $customer ) ?: null;
	}

	/** From 10.9, WooCommerce would log and note "sent" for a mail that has only been queued. */
	private static function silence_sent_note( mixed $enabled, mixed $id = null, mixed $email = null ): mixed {
		return $email && $email === self::$queued && doing_action( 'woocommerce_email_sent' ) ? false : $enabled;
	}
}
