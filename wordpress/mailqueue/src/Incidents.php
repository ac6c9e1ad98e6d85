<?php
/**
 * Mail of a handled kind that went around the queue. Each cause is reported for a day.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Incidents {
	private const CODES     = array( 'bypassed', 'not_stored', 'too_large' );
	private const TRANSIENT = 'mailqueue_incident_';

	public static function record( string $code ): void {
		set_transient( self::TRANSIENT . $code, 1, DAY_IN_SECONDS );
	}

	/** @return string[] Codes of warnings. */
	public static function recent(): array {
		return array_values( array_filter( self::CODES, static fn( string $code ) => get_transient( self::TRANSIENT . $code ) ) );
	}

	public static function dismiss(): void {
		foreach ( self::CODES as $code ) {
			delete_transient( self::TRANSIENT . $code );
		}
	}
}
