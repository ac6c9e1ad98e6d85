<?php
/**
 * Learns from the sync what became of posted mail, and notes that on its orders.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

/**
 * The shop asks about posted mail, a page in each sync, which is how it learns that one was lost. Of
 * a later change, such as a bounce, the service tells unasked.
 */
final class Outcomes {
	private const PAGE_OPTION = 'mailqueue_outcomes_after';
	private const NEWS_OPTION = 'mailqueue_heard_through';
	private const PAGE_ROWS   = 2000;

	/** @var object[] */
	private readonly array $page;

	/** Takes the page after that of the last sync, or the first if there is none. */
	public function __construct() {
		$after      = Option::get( self::PAGE_OPTION )[ Outbox::POSTED ] ?? 0;
		$page       = Outbox::rows( Outbox::POSTED, self::PAGE_ROWS, $after );
		$this->page = $page || ! $after ? $page : Outbox::rows( Outbox::POSTED, self::PAGE_ROWS );
	}

	/** The sync's fields. */
	public function questions(): array {
		return array(
			'awaited'       => array_column( $this->page, 'uuid' ),
			'wants_news'    => true,
			'heard_through' => Option::get( self::NEWS_OPTION ),
		);
	}

	/** Notes the outcomes until the deadline. Those left unfinished are asked about again. */
	public function apply( array $answer, float $deadline ): void {
		$outcomes = array_column( $answer['outcomes'], null, 'id' );
		$rows     = self::reopen( $outcomes );
		Option::set( self::NEWS_OPTION, $answer['heard_through'] ?? '' );
		foreach ( $rows as $uuid => $row ) {
			if ( microtime( true ) > $deadline ) {
				return;
			}
			self::settle( $row, $outcomes[ $uuid ] );
		}
		Option::set( self::PAGE_OPTION, array( Outbox::POSTED => (int) ( $this->page[ self::PAGE_ROWS - 1 ]->id ?? 0 ) ) );
	}

	/**
	 * News is told only once, so each mail first gets a row that will be asked about. One that the
	 * outbox does not know, such as a copy that staff made in the service, gets a new row.
	 *
	 * @return array<string, object> The rows by their mails' ids.
	 */
	private static function reopen( array $outcomes ): array {
		global $wpdb;
		$rows = Outbox::by_uuid( array_keys( $outcomes ) );
		foreach ( array_diff_key( $outcomes, $rows ) as $uuid => $outcome ) {
			$row = array(
				'uuid'       => $uuid,
				'state'      => Outbox::POSTED,
				'kind'       => preg_replace( '/[^ -~]/u', '_', (string) $outcome['kind'] ),
				'order_id'   => $outcome['order_id'],
				'created_at' => time(),
			);
			$wpdb->insert( Outbox::table(), $row + Outbox::NAMELESS );
		}
		if ( $rows ) {
			Outbox::move( $rows, Outbox::SETTLED, Outbox::POSTED );
		}
		return Outbox::by_uuid( array_keys( $outcomes ) );
	}

	private static function settle( object $row, array $outcome ): void {
		$state = $outcome['state'];
		if ( 'unknown' === $state && $row->recipients ) {
			// The service has lost the mail, before or after sending it.
			Outbox::flag( array( $row->uuid ), 'in_doubt' );
			Outbox::change( $row, array( 'state' => Outbox::WAITING ) );
			return;
		}
		// With its time, since a mail that the host discarded is sent a second time.
		$noted   = "$state:" . ( 'sent' === $state ? $outcome['finished_at'] : $outcome['reason'] );
		$is_news = $noted !== $row->noted && self::deserves_note( $row, $outcome );
		$change  = 'pending' === $state
			? static fn() => $is_news && Outbox::change( $row, array( 'noted' => $noted ) )
			: static fn() => Outbox::settle( $row, $is_news ? $noted : $row->noted );

		if ( ! $is_news || ! $row->order_id ) {
			$change();
		} elseif ( Site::has_woocommerce() ) {
			OrderNotes::write( $row, $change, static fn() => Wording::outcome( $row->kind, $outcome ) );
		} elseif ( 'pending' !== $state ) {
			// The note waits for WooCommerce's return.
			Outbox::change( $row, Outbox::NAMELESS );
		}
	}

	private static function deserves_note( object $row, array $outcome ): bool {
		return match ( $outcome['state'] ) {
			// Waiting again matters only for a mail that was taken for sent.
			'pending' => 'discarded' === $outcome['reason'] || str_starts_with( $row->noted, 'sent:' ),
			// The service may forget a mail whose end is already on the order.
			'unknown' => '' === $row->noted || str_starts_with( $row->noted, 'pending:' ),
			default => true,
		};
	}
}
