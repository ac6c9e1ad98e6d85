<?php
/**
 * The shop's heartbeat: tells the service how things stand, and takes back its policy and outcomes.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Sync {
	public const OVERDUE_SECONDS = 10 * MINUTE_IN_SECONDS;

	private const OPTION         = 'mailqueue_synced_at';
	private const BUDGET_SECONDS = 15;

	/** How many reports of each topic go in one sync, in the field of that name. */
	private const REPORTS = array(
		Reports::DIRECT => 1000,
		Reports::ERASE  => 20,
	);

	public static function synced_at(): int {
		return (int) Option::get( self::OPTION );
	}

	public static function is_overdue(): bool {
		return time() - self::synced_at() > self::OVERDUE_SECONDS;
	}

	public static function unless_backing_off(): void {
		if ( ! Config::problem() && ! Backoff::is_waiting( Client::SYNC ) ) {
			self::run( 0 );
		}
	}

	/**
	 * Syncs for someone who waits for the result.
	 *
	 * @throws \RuntimeException With the warnings, where that failed.
	 */
	public static function now(): void {
		if ( ! Config::problem() && ! self::run( self::BUDGET_SECONDS ) ) {
			throw new \RuntimeException( __( 'Another sync is running. Try again in a moment.', 'mailqueue' ) );
		}
		if ( ! Client::is_ready() || ! Backoff::is_clear() ) {
			throw new \RuntimeException( implode( ' ', Warnings::texts() ) );
		}
	}

	private static function run( int $lock_wait_seconds ): bool {
		return Lock::run( 'sync', $lock_wait_seconds, static fn() => Wording::in_shop_language( self::sync( ... ) ) );
	}

	private static function sync(): void {
		Schema::ensure();
		Outbox::prune();
		// The exchange comes first, since it may reveal that this site is no longer the shop.
		$answered = Backoff::attempt( Client::SYNC, self::exchange( ... ) );
		$waiting  = Outbox::count( Outbox::WAITING );
		Flush::run();
		if ( $answered && Outbox::count( Outbox::WAITING ) < $waiting ) {
			// The service was told of a backlog that is now gone.
			Backoff::attempt( Client::SYNC, self::exchange( ... ) );
		}
	}

	private static function exchange(): void {
		// A copy holds the shop's reports and awaited ids, so it only asks whether it has been paired.
		if ( Pairing::is_copy() && ! self::request( Pairing::question() ) ) {
			return;
		}
		if ( Pairing::is_paired() ) {
			Truth\Reporter::before_sync();
		}

		$data    = Site::facts();
		$reports = array();
		foreach ( self::REPORTS as $topic => $limit ) {
			$reports[ $topic ] = Reports::oldest( $topic, $limit );
			$data[ $topic ]    = array_column( $reports[ $topic ], 'report' );
		}
		$outcomes = new Outcomes();
		$data    += $outcomes->questions();

		/**
		 * Filters the data of a shop.sync request.
		 *
		 * @param array $data The fields in docs/webhook.md.
		 */
		$data   = apply_filters( 'mailqueue_sync_data', $data );
		$answer = self::request( $data );
		if ( ! $answer ) {
			return;
		}

		Policy::store( $answer['policy'] );
		Truth\Rule::store( $answer );
		Option::set( self::OPTION, time() );
		array_map( Reports::remove( ... ), $reports );
		$outcomes->apply( $answer, microtime( true ) + RequestEnd::limit( self::BUDGET_SECONDS ) );

		/**
		 * Fires on the paired shop, under the sync's lock, once the answer's policy is in force.
		 * Mail captured here is posted before the request ends.
		 *
		 * @param array $answer The service's answer.
		 * @param array $data   The data that it answers.
		 */
		do_action( 'mailqueue_synced', $answer, $data );
	}

	/** The service's answer, or null if it takes this site for a copy. */
	private static function request( array $data ): ?array {
		$answer = Client::post( Client::SYNC, (string) wp_json_encode( $data ) );
		if ( ! $answer['paired'] ) {
			Pairing::refuse();
			return null;
		}
		Pairing::accept();
		return $answer;
	}
}
