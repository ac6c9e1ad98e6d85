<?php
/**
 * Posts the outbox to the service, oldest first.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

/**
 * A row changes only after the service has answered for it, and the service knows a repeat by its
 * id. So a process may die at any point here, and the lock does no more than save work.
 */
final class Flush {
	public const LOCK = 'flush';

	private const BATCH_MAILS       = 100;
	private const BATCH_BYTES       = 4 * MB_IN_BYTES;
	private const BUDGET_SECONDS    = 20;
	private const LOCK_WAIT_SECONDS = 2;

	/** Mail that has waited longer may name somebody whom staff have erased in the service meanwhile. */
	private const FRESH_SECONDS = 10;

	/** What a proxy or the service answers to a request that is too large, or that it dislikes. */
	private const REFUSALS = array( 400, 413 );

	public static function unless_backing_off(): void {
		if ( ! Backoff::is_waiting( Client::ENQUEUE ) ) {
			self::run();
		}
	}

	public static function run(): void {
		if ( ! Client::is_ready() ) {
			return;
		}
		Lock::run(
			self::LOCK,
			self::LOCK_WAIT_SECONDS,
			static function (): void {
				Backoff::attempt( Client::ENQUEUE, self::post_all( ... ) );
				Alarm::check();
			}
		);
	}

	private static function post_all(): void {
		if ( Outbox::age_seconds() > self::FRESH_SECONDS ) {
			Privacy\Eraser::follow_service( self::enqueue( array() ) );
		}
		$deadline = microtime( true ) + RequestEnd::limit( self::BUDGET_SECONDS );
		$batch    = self::next_batch( 0 );
		while ( $batch && microtime( true ) < $deadline ) {
			self::post( $batch );
			$batch = self::next_batch( (int) end( $batch )->id );
		}
	}

	private static function next_batch( int $after_id ): array {
		// The service must know that an order has changed before it has the order's mail.
		Truth\Reporter::post();

		$batch = array();
		$bytes = 0;
		foreach ( Outbox::rows( Outbox::WAITING, self::BATCH_MAILS, $after_id ) as $row ) {
			$bytes += $row->size;
			if ( $batch && $bytes > self::BATCH_BYTES ) {
				break;
			}
			$batch[] = $row;
		}
		if ( $bytes > self::BATCH_BYTES ) {
			// The mail may have been captured in wp-admin, which is given more memory than cron.
			wp_raise_memory_limit( 'admin' );
		}
		return $batch;
	}

	/** Halves a refused batch until the mail at fault stands alone. */
	private static function post( array $rows ): void {
		try {
			self::record( $rows, array_column( self::enqueue( Outbox::payloads( $rows ) )['results'], null, 'id' ) );
			return;
		} catch ( Failure $failure ) {
			if ( ! in_array( $failure->status, self::REFUSALS, true ) ) {
				throw $failure;
			}
		}
		if ( count( $rows ) > 1 ) {
			array_map( self::post( ... ), array_chunk( $rows, intdiv( count( $rows ) + 1, 2 ) ) );
			return;
		}
		// A wrong host name is answered 400 too. The mail is to blame only if a request without it passes.
		self::enqueue( array() );
		self::refuse( $rows[0], $failure->getMessage() );
	}

	/** Returns the service's answer. */
	private static function enqueue( array $payloads ): array {
		$answer = Client::post( Client::ENQUEUE, '{"mails":[' . implode( ',', $payloads ) . ']}' );
		Policy::store( $answer['policy'] );
		return $answer;
	}

	/** @param array<string, array> $results By the mails' ids. */
	private static function record( array $rows, array $results ): void {
		$taken = array();
		foreach ( $rows as $row ) {
			$result = $results[ $row->uuid ]['result'] ?? null;
			if ( 'rejected' === $result ) {
				self::refuse( $row, $results[ $row->uuid ]['error'] );
			} elseif ( in_array( $result, array( 'queued', 'duplicate' ), true ) ) {
				$taken[] = $row;
			}
		}
		Outbox::move( $taken, Outbox::WAITING, Outbox::POSTED );
	}

	private static function refuse( object $row, string $error ): void {
		global $wpdb;
		$changes = array(
			'state' => Outbox::REFUSED,
			// On a latin1 or utf8mb3 table $wpdb would refuse the whole change over one character.
			'error' => $wpdb->strip_invalid_text_for_column( Outbox::table(), 'error', $error ),
		);
		OrderNotes::write( $row, static fn() => Outbox::change( $row, $changes ), static fn() => Wording::refused( $row->kind, $error ) );
	}
}
