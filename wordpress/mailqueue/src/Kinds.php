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
			update_option( self::OPTION, $known + self::entry( $email ), false );
		}
	}

	/** @return array<string, string> Titles by key, for the service's settings. */
	public static function offered(): array {
		$kinds = array( self::UNNAMED => __( 'Other WooCommerce mail (with no id)', 'mailqueue' ) );
		foreach ( WC()->mailer()->get_emails() as $email ) {
			// The refund mail changes its id for a partial refund, and keeps it for the rest of the request.
			if ( in_array( self::key( $email ), array( 'customer_refunded_order', 'customer_partially_refunded_order' ), true ) ) {
				$kinds += array(
					'customer_refunded_order'           => self::title_of( $email ),
					'customer_partially_refunded_order' => __( 'Partially refunded order', 'mailqueue' ),
				);
			}
			$kinds += self::entry( $email );
		}
		$kinds += self::known();
		update_option( self::OPTION, $kinds, false );
		return $kinds;
	}

	private static function known(): array {
		return (array) get_option( self::OPTION, array() );
	}

	private static function entry( object $email ): array {
		return array( self::key( $email ) => self::title_of( $email ) );
	}

	private static function title_of( object $email ): string {
		return html_entity_decode( wp_strip_all_tags( (string) ( $email->title ?? '' ) ), ENT_QUOTES, 'UTF-8' );
	}
}
