<?php
/**
 * Diverts WooCommerce's mail of the handled kinds into the outbox.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

use PHPMailer\PHPMailer\Exception;

final class Capture {
	/** The order status that each kind reports. The service holds such a mail back if that is undone. */
	private const ANNOUNCES = array(
		'customer_completed_order' => 'completed',
		'customer_cancelled_order' => 'cancelled',
		'cancelled_order'          => 'cancelled',
	);

	/** Memory needed to compress, encode and store a message, in multiples of its size. */
	private const MEMORY_FACTOR = 8;

	/** The WC_Email whose latest mail was queued. */
	private static ?object $queued = null;

	public static function register(): void {
		add_filter( 'woocommerce_mail_callback', self::wrap( ... ), PHP_INT_MAX, 2 );
		add_filter( 'woocommerce_email_log_enabled', self::silence_sent_note( ... ), PHP_INT_MAX, 3 );
	}

	private static function wrap( mixed $callback, mixed $email = null ): mixed {
		self::$queued = null;
		if ( ! is_object( $email ) || ! Client::is_ready() ) {
			return $callback;
		}
		Kinds::notice( $email );
		if ( ! Policy::handles( Kinds::key( $email ) ) || DirectMail::is_blocked() ) {
			return $callback;
		}
		return static fn( mixed ...$arguments ) => self::send( static fn() => $callback( ...$arguments ), $email );
	}

	private static function send( callable $call, object $email ): mixed {
		$facts   = self::facts( $email );
		$stored  = null;
		$deliver = static function ( Mailer $mailer ) use ( $facts, &$stored ): bool {
			$stored = self::store( $mailer, $facts );
			return $stored || $mailer->send_as_usual();
		};
		$result  = Interception::around( $call, $deliver );
		if ( $result && null === $stored ) {
			Incidents::record( 'bypassed' );
		}
		self::$queued = $stored ? $email : null;
		return $result;
	}

	private static function facts( object $email ): array {
		$facts = array( 'kind' => Kinds::key( $email ) );
		$order = $email->object ?? null;
		// The order in a preview mail was never read from the database, but has a real-looking id.
		if ( $order instanceof \WC_Order && $order->get_object_read() && $order->get_id() ) {
			$facts['order_id'] = $order->get_id();
			if ( $order->get_status() === ( self::ANNOUNCES[ $facts['kind'] ] ?? null ) ) {
				$facts['announces'] = array(
					'object' => 'order',
					'id'     => $order->get_id(),
					'state'  => $order->get_status(),
				);
			}
		}
		return $facts;
	}

	private static function store( Mailer $mailer, array $facts ): bool {
		try {
			$mail = $mailer->finish();
		} catch ( Exception ) {
			// The site's mailer will fail in the same way, and report it as it always does.
			return false;
		}
		if ( strlen( $mail['mime'] ) > self::max_bytes() ) {
			Incidents::record( 'too_large' );
			return false;
		}

		$mail['mime'] = base64_encode( gzcompress( $mail['mime'] ) );
		$mail        += $facts + array(
			'id'          => Uuid::random(),
			'compression' => 'zlib',
			'created_at'  => gmdate( DATE_ATOM ),
		);
		if ( ! Outbox::add( $mail ) ) {
			Incidents::record( 'not_stored' );
			Schema::doubt();
			return false;
		}
		DirectMail::skip_this_one();
		RequestEnd::add( 'flush', Flush::unless_backing_off( ... ) );
		return true;
	}

	/** Running out of memory here would lose a mail that the site could have sent. */
	private static function max_bytes(): int {
		$memory = wp_convert_hr_to_bytes( (string) ini_get( 'memory_limit' ) );
		$room   = $memory > 0 ? intdiv( $memory - memory_get_usage(), self::MEMORY_FACTOR ) : PHP_INT_MAX;
		return min( $room, Policy::current()['max_mail_bytes'] );
	}

	/** WooCommerce 10.9 would log and note "sent" for a mail that has only been queued. */
	private static function silence_sent_note( mixed $enabled, mixed $id = null, mixed $email = null ): mixed {
		return $email && $email === self::$queued && doing_action( 'woocommerce_email_sent' ) ? false : $enabled;
	}
}
