<?php
/**
 * What the service said of itself at the last sync, kept so that no page has to ask it.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Briefing {
	private const OPTION = 'mailqueue_briefing';

	/** A forecast wavers a little, which is not worth rewriting thousands of rows for. */
	private const DRIFT_SECONDS = 45;

	public static function register(): void {
		add_filter( 'mailqueue_sync_data', static fn( array $data ) => $data + array( 'wants_briefing' => true ) );
		add_action( 'mailqueue_synced', self::store( ... ), 10, 2 );
	}

	/**
	 * The gravest first, in the user's language. None while the service does not answer, since they may be over.
	 *
	 * @return array{code: string, level: string, holds_mail: bool, text: string, remedy: string}[]
	 */
	public static function problems(): array {
		$problems = Client::is_ready() && Backoff::is_clear() ? self::stored()['problems'] ?? array() : array();
		return $problems[ strtok( determine_locale(), '_' ) ] ?? $problems['en'] ?? array();
	}

	/** The shop may reach the service under an address that no browser can, such as localhost. */
	public static function dashboard_url(): string {
		return ( ( self::stored()['url'] ?? '' ) ?: dirname( Config::endpoint() ) ) . '/admin/';
	}

	private static function stored(): array {
		return (array) json_decode( Option::get( self::OPTION, '' ), true );
	}

	private static function store( array $answer, array $data ): void {
		$briefing = $answer['briefing'] ?? array();
		// As JSON, which is ASCII and so fits an options table of any character set.
		Option::set( self::OPTION, wp_json_encode( wp_array_slice_assoc( $briefing, array( 'url', 'problems' ) ) ) );
		if ( $data['awaited'] ) {
			self::store_times( $data['awaited'], $briefing['goes_in'] ?? array() );
		}
	}

	/** @param array<string, int> $goes_in Seconds by a mail's id. */
	private static function store_times( array $awaited, array $goes_in ): void {
		global $wpdb;
		$cases = array();
		foreach ( $wpdb->get_results( 'SELECT id, uuid, expected_at FROM ' . Outbox::table() . ' WHERE ' . Sql::one_of( 'uuid', $awaited ) ) as $row ) {
			$time = isset( $goes_in[ $row->uuid ] ) ? time() + (int) $goes_in[ $row->uuid ] : 0;
			if ( abs( $time - (int) $row->expected_at ) > self::DRIFT_SECONDS ) {
				$cases[ (int) $row->id ] = sprintf( 'WHEN %d THEN %d', $row->id, $time );
			}
		}
		if ( $cases ) {
			$wpdb->query( 'UPDATE ' . Outbox::table() . ' SET expected_at = CASE id ' . implode( ' ', $cases ) . ' END WHERE id IN (' . implode( ',', array_keys( $cases ) ) . ')' );
		}
	}
}
