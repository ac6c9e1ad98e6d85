<?php
/**
 * What the service last said the shop should queue.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Policy {
	private const OPTION = 'mailqueue_policy';

	/** @return array{mode: string, kinds: string[], max_mail_bytes: int} */
	public static function current(): array {
		return (array) get_option( self::OPTION, array() ) + array(
			'mode'           => 'disabled',
			'kinds'          => array(),
			'max_mail_bytes' => 0,
		);
	}

	public static function store( array $policy ): void {
		update_option( self::OPTION, $policy, true );
	}

	/** Whether mail of this kind goes into the queue now. */
	public static function handles( string $kind ): bool {
		$policy = self::current();
		return 'disabled' !== $policy['mode'] && in_array( $kind, $policy['kinds'], true ) && Client::is_ready();
	}
}
