<?php
/**
 * What the service last said the shop should queue.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Policy {
	public const QUEUE  = 'queue';
	public const BURSTS = 'bursts';
	public const DIRECT = 'direct';

	private const OPTION = 'mailqueue_policy';

	/** @return array{mode: string, kinds: string[], direct_kinds?: string[], max_mail_bytes: int, is_kept?: true} */
	public static function current(): array {
		return (array) Option::get( self::OPTION ) + array(
			'mode'           => 'disabled',
			'kinds'          => array(),
			'max_mail_bytes' => 0,
		);
	}

	/**
	 * A service that was set up, and no longer is, has lost its database. To obey it would be to send
	 * with no cap, so the shop keeps its policy until staff set the service up again or switch it off.
	 */
	public static function store( array $policy ): void {
		$is_reset = self::is_in_force() && 'disabled' !== $policy['mode'] && ! self::is_on( $policy );
		Option::set( self::OPTION, $is_reset ? array( 'is_kept' => true ) + self::current() : $policy );
	}

	/** Whether the service has had its test mail and its caps, and is not switched off. */
	public static function is_in_force(): bool {
		return self::is_on( self::current() );
	}

	public static function is_kept(): bool {
		return isset( self::current()['is_kept'] );
	}

	public static function forget(): void {
		Option::delete( self::OPTION );
	}

	/** How mail of this kind goes now. Null if the queue has nothing to do with it. */
	public static function handling( string $kind ): ?string {
		$policy = self::current();
		return match ( true ) {
			'disabled' === $policy['mode'] || ! Client::is_ready() => null,
			in_array( $kind, $policy['kinds'], true ) => self::QUEUE,
			! isset( $policy['direct_kinds'] ) => null,
			in_array( $kind, $policy['direct_kinds'], true ) => self::DIRECT,
			default => self::BURSTS,
		};
	}

	/** Whether all mail of this kind goes into the queue now. */
	public static function handles( string $kind ): bool {
		return self::QUEUE === self::handling( $kind );
	}

	private static function is_on( array $policy ): bool {
		return 'disabled' !== $policy['mode'] && ( $policy['kinds'] || isset( $policy['direct_kinds'] ) );
	}
}
