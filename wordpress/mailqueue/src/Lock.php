<?php
/**
 * One process at a time. The database frees the lock of a process that dies.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Lock {
	/** Does the work under the lock. Returns false, with nothing done, if another process keeps it. */
	public static function run( string $name, int $wait_seconds, callable $work ): bool {
		global $wpdb;
		// A lock's name is shared by every database on the server, and limited to 64 characters.
		$key = 'mailqueue_' . md5( DB_NAME . "/{$wpdb->prefix}/$name" );
		// A server that has no such locks answers with an error, and the work is done without one.
		if ( '0' === $wpdb->get_var( $wpdb->prepare( 'SELECT GET_LOCK(%s, %d)', $key, $wait_seconds ) ) ) {
			return false;
		}
		Option::refresh();
		try {
			$work();
			return true;
		} finally {
			$wpdb->query( $wpdb->prepare( 'SELECT RELEASE_LOCK(%s)', $key ) );
		}
	}
}
