<?php
/**
 * Ties WordPress's personal-data eraser to the outbox and, through the sync, to the service.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Privacy;

use Mailqueue\Flush;
use Mailqueue\Lock;
use Mailqueue\OrderNotes;
use Mailqueue\Outbox;
use Mailqueue\Pairing;
use Mailqueue\Reports;
use Mailqueue\RequestEnd;
use Mailqueue\Sync;
use Mailqueue\Wording;

final class Eraser {
	private const LOCK_WAIT_SECONDS = 25;

	public static function register(): void {
		add_filter( 'wp_privacy_personal_data_erasers', self::add( ... ) );
		add_action( 'mailqueue_synced', self::follow_service( ... ), 0 );
	}

	/**
	 * Staff have erased people in the service, which knows them only by a hash now. Its outcomes see
	 * to the mail that it had. This is for the mail that it had not been given yet.
	 */
	public static function follow_service( array $answer ): void {
		foreach ( empty( $answer['erasures'] ) ? array() : Mentions::mails( Outbox::WAITING, Outbox::REFUSED ) as $row => $mail ) {
			foreach ( Mentions::addresses( $mail ) as $address ) {
				$erased_at = $answer['erasures'][ hash( 'sha256', Pairing::token() . $address ) ] ?? 0;
				if ( $row->created_at <= $erased_at && Mentions::names( $mail, $address ) ) {
					self::erase_row( $row, $address );
				}
			}
		}
	}

	private static function add( mixed $erasers ): array {
		return (array) $erasers + array(
			'mailqueue' => array(
				'eraser_friendly_name' => __( 'Mail queue', 'mailqueue' ),
				'callback'             => self::erase( ... ),
			),
		);
	}

	private static function erase( string $address ): array {
		$count = 0;
		$work  = static function () use ( $address, &$count ): void {
			foreach ( Mentions::of( $address ) as $row => $mail ) {
				self::erase_row( $row, trim( $address ) );
				++$count;
			}
		};
		// Under the flush's lock, or a mail could reach the service just after its erasure has.
		if ( ! Lock::run( Flush::LOCK, self::LOCK_WAIT_SECONDS, $work ) ) {
			$work();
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
			'items_removed'  => $count > 0,
			'items_retained' => $retained,
			'messages'       => $messages,
			'done'           => true,
		);
	}

	/** Only the service knows whether a posted mail has gone, so its note waits for the outcome. */
	private static function erase_row( object $row, string $address ): void {
		if ( Outbox::POSTED === $row->state && Outbox::change( $row, Outbox::NAMELESS ) ) {
			return;
		}
		// A sync may have changed the row since it was read.
		$row = Outbox::find( (int) $row->id );
		if ( $row?->payload && ! CarbonCopy::take_off( $row, json_decode( $row->payload, true ), $address ) ) {
			OrderNotes::settle_and_write( $row, 'cancelled:erased', static fn() => Wording::cancelled( $row->kind, 'erased' ) );
		}
	}
}
