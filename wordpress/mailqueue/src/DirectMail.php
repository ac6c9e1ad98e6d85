<?php
/**
 * Counts the mail that WordPress sends itself, since the host counts it too.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

use PHPMailer\PHPMailer\PHPMailer;

final class DirectMail {
	private static bool $skip = false;

	public static function register(): void {
		// First, before another listener can send a mail of its own through the same mailer.
		add_action( 'wp_mail_succeeded', self::on_success( ... ), PHP_INT_MIN );
	}

	/** The success that wp_mail() is about to announce is not one to count. */
	public static function skip_this_one(): void {
		self::$skip = true;
	}

	public static function record( int $recipients ): void {
		if ( Client::is_ready() ) {
			Reports::add(
				Reports::DIRECT,
				array(
					'id'         => Uuid::random(),
					'sent_at'    => gmdate( DATE_ATOM ),
					'recipients' => max( 1, $recipients ),
				)
			);
		}
	}

	/** WP Mail SMTP's "Do Not Send" lives in its own mailer, and wp_mail() announces success regardless. */
	public static function is_blocked(): bool {
		return function_exists( 'wp_mail_smtp' ) && wp_mail_smtp()->is_blocked();
	}

	private static function on_success(): void {
		global $phpmailer;
		if ( ! self::$skip && ! self::is_blocked() ) {
			// The action's own argument lacks Cc and Bcc.
			self::record( $phpmailer instanceof PHPMailer ? count( $phpmailer->getAllRecipientAddresses() ) : 1 );
		}
		self::$skip = false;
	}
}
