<?php
/**
 * The kinds of mail that this shop can send, and their titles.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Kinds {
	private const UNNAMED        = 'unnamed';
	private const OPTION         = 'mailqueue_kinds';
	private const KEY_CHARACTERS = 100;
	private const MAX_KINDS      = 300;

	public static function key( object $email ): string {
		$key = preg_replace( '/[^a-z0-9_.-]/', '_', strtolower( (string) ( $email->id ?? '' ) ) );
		return '' === $key ? self::UNNAMED : substr( $key, 0, self::KEY_CHARACTERS );
	}

	public static function title( string $key ): string {
		return ( self::known()[ $key ] ?? '' ) ?: $key;
	}

	/** Some mail is registered nowhere, or takes its id at run time. It is offered once it has been seen. */
	public static function notice( object $email ): void {
		$known = self::known();
		if ( ! isset( $known[ self::key( $email ) ] ) && count( $known ) < self::MAX_KINDS ) {
			update_option( self::OPTION, $known + array( self::key( $email ) => self::title_of( $email ) ), false );
		}
	}

	/** @return array<string, string> Titles by key, for the service's settings. */
	public static function offered(): array {
		$kinds  = array( self::UNNAMED => __( 'Other WooCommerce mail (with no id)', 'mailqueue' ) );
		$emails = WC()->mailer()->get_emails();
		$uses   = array_count_values( array_map( self::title_of( ... ), $emails ) );
		foreach ( $emails as $email ) {
			$title = self::title_of( $email );
			// "Failed order" is the title both of the shop's mail and of the customer's.
			if ( $uses[ $title ] > 1 && str_starts_with( self::key( $email ), 'customer_' ) ) {
				/* translators: %s: a mail's title */
				$title = sprintf( __( '%s (to the customer)', 'mailqueue' ), $title );
			}
			// The refund mail changes its id for a partial refund, and keeps it for the rest of the request.
			if ( in_array( self::key( $email ), array( 'customer_refunded_order', 'customer_partially_refunded_order' ), true ) ) {
				$kinds += array(
					'customer_refunded_order'           => $title,
					'customer_partially_refunded_order' => __( 'Partially refunded order', 'mailqueue' ),
				);
			}
			$kinds += array( self::key( $email ) => $title );
		}
		$kinds += self::known();
		update_option( self::OPTION, $kinds, false );
		return $kinds;
	}

	private static function known(): array {
		return (array) get_option( self::OPTION, array() );
	}

	private static function title_of( object $email ): string {
		return html_entity_decode( wp_strip_all_tags( (string) ( $email->title ?? '' ) ), ENT_QUOTES, 'UTF-8' );
	}
}
