<?php
/**
 * Takes over the last step of one wp_mail() call.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

use PHPMailer\PHPMailer\PHPMailer;

/**
 * WordPress, WooCommerce and SMTP plugins all do their usual work on the message, and only the last
 * step differs. Short-circuiting wp_mail() instead would skip `phpmailer_init`, where WooCommerce
 * clears its state, and the next mail would carry this customer's details.
 */
final class Interception {
	/**
	 * Makes a call that leads to wp_mail(), whose mail is given to $deliver instead of being sent.
	 *
	 * @param \Closure(Mailer): bool $deliver Returns what send() should.
	 */
	public static function around( callable $call, \Closure $deliver ): mixed {
		$depth    = count( $GLOBALS['wp_current_filter'] ) + 1;
		$stand_in = null;
		$swap     = static function ( &$mailer ) use ( $depth, $deliver, &$stand_in ): void {
			// Anything deeper is another mail, sent from one of wp_mail()'s own filters.
			if ( ! $stand_in && count( $GLOBALS['wp_current_filter'] ) === $depth && $mailer instanceof PHPMailer ) {
				$stand_in = new Mailer( $mailer, $deliver );
				$mailer   = $stand_in;
			}
		};
		add_action( 'phpmailer_init', $swap, PHP_INT_MAX );
		try {
			return $call();
		} finally {
			remove_action( 'phpmailer_init', $swap, PHP_INT_MAX );
			$stand_in?->step_aside();
		}
	}
}
