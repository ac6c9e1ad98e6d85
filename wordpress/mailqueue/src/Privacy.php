<?php
/**
 * Ties WordPress's personal-data eraser to the outbox and, through the sync, to the service.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Privacy {
	public static function register(): void {
		add_filter( 'wp_privacy_personal_data_erasers', self::add_eraser( ... ) );
	}

	private static function add_eraser( mixed $erasers ): array {
		return (array) $erasers + array(
			'mailqueue' => array(
				'eraser_friendly_name' => __( 'Mail queue', 'mailqueue' ),
				'callback'             => self::erase( ... ),
			),
		);
	}

	private static function erase( string $address ): array {
		$rows = Schema::exists() ? Outbox::addressed_to( $address ) : array();
		foreach ( $rows as $row ) {
			OrderNotes::remove_and_write( $row, static fn() => Wording::cancelled( $row->kind, 'erased' ) );
		}

		$messages = array();
		$retained = false;
		// An erasure rehearsed on staging must not reach the live shop's service.
		if ( Pairing::is_paired() ) {
			$retained   = ! Reports::add( Reports::ERASE, $address );
			$messages[] = $retained
				? __( 'The mail queue service could not be asked to erase this person’s mail. Erase it in the service’s admin.', 'mailqueue' )
				: __( 'The mail queue service erases this person’s mail at the next sync.', 'mailqueue' );
			RequestEnd::add( 'sync', Sync::unless_backing_off( ... ) );
		}
		return array(
			'items_removed'  => (bool) $rows,
			'items_retained' => $retained,
			'messages'       => $messages,
			'done'           => true,
		);
	}
}
