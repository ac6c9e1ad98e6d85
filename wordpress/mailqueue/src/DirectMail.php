<?php
/**
 * Counts the mail that WordPress sends itself, since the host counts it too, and its failures.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

use Mailqueue\Capture\Origin;
use Mailqueue\Capture\SiteMailer;
use PHPMailer\PHPMailer\PHPMailer;

final class DirectMail {
	private const UNSAVED_SECONDS   = 5;
	private const DETAIL_CHARACTERS = 200;

	/** Whether the mail in hand was queued or has been counted, so that its success is no direct mail. */
	private static bool $skip = false;

	/** @var array[] Reports that wait for the request's end, so that a mail costs no write. */
	private static array $unsaved = array();

	public static function register(): void {
		// As each mail begins, since the last one's result may never have been announced.
		add_action( 'phpmailer_init', static fn() => self::$skip = false );
		// First, before another listener can send a mail of its own through the same mailer.
		add_action( 'wp_mail_succeeded', self::on_success( ... ), PHP_INT_MIN );
		add_action( 'wp_mail_failed', self::on_failure( ... ), PHP_INT_MIN );
	}

	/** The success that wp_mail() is about to announce is not one to count. */
	public static function skip_this_one(): void {
		self::$skip = true;
	}

	public static function record( int $recipients ): void {
		if ( ! $recipients || ! Client::is_ready() ) {
			return;
		}
		self::$unsaved[] = array(
			'id'         => Uuid::random(),
			'sent_at'    => gmdate( DATE_ATOM ),
			'recipients' => $recipients,
		);
		RequestEnd::add( 'direct', self::save( ... ) );
		// A script may run for hours.
		if ( time() - strtotime( self::$unsaved[0]['sent_at'] ) >= self::UNSAVED_SECONDS ) {
			self::save();
		}
	}

	public static function record_failure( string $error ): void {
		// No erasure would find an address here.
		$error = preg_replace( '/[^\s<]+@[^\s>:]+/u', '…', wp_check_invalid_utf8( $error, true ) );
		Incidents::record( 'direct_failed', mb_substr( trim( (string) $error ), 0, self::DETAIL_CHARACTERS ) );
	}

	private static function save(): void {
		foreach ( array_splice( self::$unsaved, 0 ) as $report ) {
			Reports::add( Reports::DIRECT, $report );
		}
	}

	private static function on_success(): void {
		global $phpmailer;
		if ( ! self::$skip && ! SiteMailer::is_blocked() ) {
			// The action's own argument lacks Cc and Bcc.
			self::record( max( 1, $phpmailer instanceof PHPMailer ? count( $phpmailer->getAllRecipientAddresses() ) : 0 ) );
		}
		self::$skip = false;
	}

	private static function on_failure( mixed $error = null ): void {
		if ( ! is_wp_error( $error ) || ! Client::is_ready() || SiteMailer::is_blocked() ) {
			return;
		}
		if ( ! self::lost_its_recipients( $error ) && ! ( new Origin() )->needs_true_result() ) {
			self::record_failure( (string) $error->get_error_message() );
		}
	}

	/** Some plugins block a mail by taking its recipients away. */
	private static function lost_its_recipients( \WP_Error $error ): bool {
		global $phpmailer;
		$has_nobody = $phpmailer instanceof PHPMailer && $error->get_error_message() === $phpmailer->getTranslations()['provide_address'];
		// A malformed address leaves a mail with nobody too, and that is a failure.
		return $has_nobody && ! preg_grep( '/@.+\.|^$/', (array) ( $error->get_error_data()['to'] ?? array() ), PREG_GREP_INVERT );
	}
}
