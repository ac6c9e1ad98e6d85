<?php
/**
 * The two constants of wp-config.php: where the service is, and the secret shared with it.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Config {
	private const SECRET_PREFIX    = 'whsec_';
	private const MIN_SECRET_BYTES = 24;

	/** The webhook's address. People paste the service's root, its admin or the webhook itself. */
	public static function endpoint(): string {
		$address = defined( 'MAILQUEUE_URL' ) ? trim( (string) MAILQUEUE_URL ) : '';
		$root    = preg_replace( '~(?<!/)/(admin|webhook)(/.*)?$~', '', $address );
		return '' === $root ? '' : rtrim( $root, '/' ) . '/webhook/';
	}

	/**
	 * The signing keys: several where the service's comma-separated list was pasted whole.
	 *
	 * @return string[]
	 */
	public static function keys(): array {
		$secrets = defined( 'MAILQUEUE_SECRET' ) ? explode( ',', (string) MAILQUEUE_SECRET ) : array();
		$keys    = array_map(
			static fn( string $secret ) => (string) base64_decode( str_replace( self::SECRET_PREFIX, '', $secret ), true ),
			$secrets
		);
		return array_filter( $keys, static fn( string $key ) => strlen( $key ) >= self::MIN_SECRET_BYTES );
	}

	/** Why the constants cannot be used, as a warning's code, or null if they can. */
	public static function problem(): ?string {
		$scheme = strtolower( (string) wp_parse_url( self::endpoint(), PHP_URL_SCHEME ) );
		$host   = strtolower( (string) wp_parse_url( self::endpoint(), PHP_URL_HOST ) );
		return match ( true ) {
			'' === $host || ! in_array( $scheme, array( 'http', 'https' ), true ) => 'no_address',
			'http' === $scheme && ! self::is_loopback( $host ) => 'plain_http',
			! self::keys() => 'no_secret',
			default => null,
		};
	}

	private static function is_loopback( string $host ): bool {
		return in_array( $host, array( 'localhost', '[::1]' ), true )
			|| ( str_starts_with( $host, '127.' ) && filter_var( $host, FILTER_VALIDATE_IP ) );
	}
}
