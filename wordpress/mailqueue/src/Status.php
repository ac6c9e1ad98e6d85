<?php
/**
 * How the plugin stands, for wp-admin and WP-CLI.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Status {
	/** @return array<string, string|int> Values by their labels. */
	public static function lines(): array {
		$policy = Policy::current();
		$count  = static fn( string $state ) => Schema::exists() ? Outbox::count( $state ) : 0;
		return array(
			__( 'Service', 'mailqueue' )               => Config::endpoint() ?: '–',
			__( 'Last sync', 'mailqueue' )             => Sync::synced_at() ? Wording::time( Sync::synced_at() ) : __( 'never', 'mailqueue' ),
			__( 'Queued kinds', 'mailqueue' )          => implode( ', ', array_map( Kinds::title( ... ), array_filter( $policy['kinds'], Policy::handles( ... ) ) ) )
				?: __( 'none: the shop sends its mail itself', 'mailqueue' ),
			__( 'Waiting in the outbox', 'mailqueue' ) => $count( Outbox::WAITING ),
			__( 'Refused', 'mailqueue' )               => $count( Outbox::REFUSED ),
			__( 'With the service, outcome awaited', 'mailqueue' ) => $count( Outbox::POSTED ),
		);
	}
}
