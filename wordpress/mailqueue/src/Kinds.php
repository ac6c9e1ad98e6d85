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

	/** @param object $email A WC_Email. */
	public static function key( object $email ): string {
		return substr( self::clean( (string) ( $email->id ?? '' ) ), 0, self::KEY_CHARACTERS ) ?: self::UNNAMED;
	}

	public static function clean( string $name ): string {
		return preg_replace( '/[^a-z0-9_.-]/', '_', strtolower( $name ) );
	}

	public static function title( string $key ): string {
		return ( self::known()[ $key ] ?? '' ) ?: $key;
	}

	/**
	 * Most mail is registered nowhere, and is offered once it has been seen. Returns the key.
	 *
	 * @param callable(): mixed $title Asked only for a kind that is new.
	 */
	public static function notice( string $key, callable $title ): string {
		$key   = substr( $key, 0, self::KEY_CHARACTERS );
		$known = self::known();
		if ( ! isset( $known[ $key ] ) && count( $known ) < self::MAX_KINDS ) {
			Option::set( self::OPTION, $known + array( $key => self::plain( $title() ) ) );
		}
		return $key;
	}

	/** @return array<string, string> Titles by key, for the service's settings. */
	public static function offered(): array {
		$kinds = self::of_wordpress() + ( Site::has_woocommerce() ? self::of_woocommerce() : array() ) + self::known();
		Option::set( self::OPTION, $kinds );
		return $kinds;
	}

	private static function of_wordpress(): array {
		return array(
			'wordpress:password_reset' => __( 'Password reset', 'mailqueue' ),
			'wordpress:new_user'       => __( 'New user', 'mailqueue' ),
			'wordpress:account'        => __( 'Changed password or address', 'mailqueue' ),
			'wordpress:comments'       => __( 'Comments', 'mailqueue' ),
			'wordpress:privacy'        => __( 'Personal data requests', 'mailqueue' ),
			'wordpress:updates'        => __( 'Automatic updates', 'mailqueue' ),
			'wordpress:other'          => __( 'Other mail', 'mailqueue' ),
		);
	}

	private static function of_woocommerce(): array {
		$kinds  = array(
			self::UNNAMED => __( 'Other WooCommerce mail (with no id)', 'mailqueue' ),
			'stock_alert' => __( 'Low stock, no stock and backorder alerts', 'mailqueue' ),
		);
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
		return $kinds;
	}

	private static function known(): array {
		return (array) Option::get( self::OPTION );
	}

	private static function title_of( object $email ): string {
		return self::plain( $email->title ?? '' );
	}

	private static function plain( mixed $title ): string {
		return html_entity_decode( wp_strip_all_tags( wp_check_invalid_utf8( (string) $title, true ) ), ENT_QUOTES, 'UTF-8' );
	}
}
