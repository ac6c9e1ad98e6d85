<?php
/**
 * Asks the service what became of posted mail, a page of the outbox in each sync.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Outcomes {
	private const OPTION = 'mailqueue_outcomes_after';

	/** Rows asked about in one sync. Settled mail changes only when staff retry it. */
	private const PAGE_ROWS = array(
		Outbox::POSTED  => 2000,
		Outbox::SETTLED => 500,
	);

	/** @var array<string, object[]> */
	private array $pages = array();

	/** Takes the pages that follow those of the last sync. */
	public function __construct() {
		$after = (array) get_option( self::OPTION, array() );
		foreach ( self::PAGE_ROWS as $state => $limit ) {
			$this->pages[ $state ] = Outbox::rows( $state, $limit, $after[ $state ] ?? 0 ) ?: Outbox::rows( $state, $limit );
		}
	}

	/** @return string[] */
	public function awaited(): array {
		return array_column( $this->rows(), 'uuid' );
	}

	/** Notes the outcomes until the deadline. Pages left unfinished are asked about again. */
	public function apply( array $outcomes, float $deadline ): void {
		$rows = array_column( $this->rows(), null, 'uuid' );
		foreach ( $outcomes as $outcome ) {
			if ( microtime( true ) > $deadline ) {
				return;
			}
			self::settle( $rows[ $outcome['id'] ], $outcome );
		}

		$after = array();
		foreach ( $this->pages as $state => $page ) {
			$after[ $state ] = count( $page ) < self::PAGE_ROWS[ $state ] ? 0 : (int) end( $page )->id;
		}
		update_option( self::OPTION, $after, false );
	}

	private function rows(): array {
		return array_merge( ...array_values( $this->pages ) );
	}

	private static function settle( object $row, array $outcome ): void {
		$noted   = "{$outcome['state']}:{$outcome['reason']}";
		$changes = array(
			'state' => Outbox::SETTLED,
			'noted' => $noted,
		);
		$change  = static fn() => $outcome['final'] ? Outbox::remove( $row ) : Outbox::change( $row, $changes );

		// That the service has forgotten a mail whose end is already on the order is no news.
		if ( $noted !== $row->noted && ( 'unknown' !== $outcome['state'] || '' === $row->noted ) ) {
			OrderNotes::write( $row, $change, static fn() => Wording::outcome( $row->kind, $outcome ) );
		} elseif ( $outcome['final'] ) {
			$change();
		}
	}
}
