<?php
/**
 * Remembers that a type of request is failing, why, and when to try it again.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Backoff {
	private const OPTION        = 'mailqueue_failure_';
	private const FIRST_SECONDS = 15;
	private const MAX_SECONDS   = 240;

	/** @return ?array{warning: string, detail: string, wait: int, at: int} */
	public static function failure( string $type ): ?array {
		return Option::get( self::OPTION . $type );
	}

	/** Whether the last sync and the last post of mail were both answered. */
	public static function is_clear(): bool {
		return ! self::failure( Client::SYNC ) && ! self::failure( Client::ENQUEUE );
	}

	public static function is_waiting( string $type ): bool {
		$failure = self::failure( $type );
		return $failure && time() < $failure['at'] + $failure['wait'];
	}

	/** Runs the requests and records how they went. Returns whether they succeeded. */
	public static function attempt( string $type, callable $requests ): bool {
		$last = self::failure( $type );
		try {
			$requests();
		} catch ( Failure $failure ) {
			Option::set(
				self::OPTION . $type,
				array(
					'warning' => $failure->warning,
					'detail'  => $failure->getMessage(),
					'wait'    => $last ? min( 2 * $last['wait'], self::MAX_SECONDS ) : self::FIRST_SECONDS,
					'at'      => time(),
				)
			);
			return false;
		}
		Option::delete( self::OPTION . $type );
		return true;
	}
}
