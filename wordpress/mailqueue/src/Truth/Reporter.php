<?php
/**
 * Posts order.status and product.status, ahead of any mail and of the sync.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Truth;

use Mailqueue\Client;
use Mailqueue\Failure;
use Mailqueue\Flush;
use Mailqueue\Lock;
use Mailqueue\Option;
use Mailqueue\Reports;

/** Only ids are kept. Each status is read as it is posted, so a late report is never an old one. */
final class Reporter {
	public const IDS_A_ROW = 100;

	private const ROWS_A_REQUEST    = 10;
	private const LOCK_WAIT_SECONDS = 5;
	private const STATUS_CHARACTERS = 64;

	/** The products last reported as sold out. */
	private const OPTION = 'mailqueue_sold_out';

	/**
	 * Call it under the flush's lock.
	 *
	 * @throws Failure If a change is still untold.
	 */
	public static function post(): void {
		Changes::save();
		foreach ( array( Statuses::ORDER, Statuses::PRODUCT ) as $type ) {
			do {
				$rows = Reports::oldest( $type, self::ROWS_A_REQUEST );
				$ids  = array_merge( ...array_column( $rows, 'report' ) );
				$now  = $ids ? Statuses::of( $type, $ids ) : array();
				if ( $now ) {
					self::tell( $type, $now );
					Reports::remove( $rows );
				}
				$is_full = count( $rows ) === self::ROWS_A_REQUEST;
			} while ( $now && $is_full );
		}
	}

	/** A service that has been down takes the sync as a sign that it has heard of every change. */
	public static function before_sync(): void {
		Lock::run(
			Flush::LOCK,
			self::LOCK_WAIT_SECONDS,
			static function (): void {
				self::post();
				self::post_refills();
			}
		);
	}

	/** An import refills a product with no hook, and its mail would wait on. A deleted one is not back. */
	private static function post_refills(): void {
		$ids      = Option::get( self::OPTION );
		$statuses = $ids ? Statuses::of( Statuses::PRODUCT, $ids ) : array();
		$back     = array_diff( $statuses, array( Statuses::SOLD_OUT, Statuses::UNKNOWN ) );
		foreach ( array_chunk( $back, self::IDS_A_ROW * self::ROWS_A_REQUEST, true ) as $chunk ) {
			self::tell( Statuses::PRODUCT, $chunk );
		}
	}

	/** @param array<int, string> $statuses By id. */
	private static function tell( string $type, array $statuses ): void {
		$data = array( 'now' => gmdate( DATE_ATOM ) );
		foreach ( $statuses as $id => $status ) {
			$data[ "{$type}s" ][] = array(
				'id'     => $id,
				'status' => mb_substr( $status, 0, self::STATUS_CHARACTERS ),
			);
		}
		try {
			Client::post( "$type.status", (string) wp_json_encode( $data ) );
		} catch ( Failure $failure ) {
			// An older service does not know the request, and that must not hold up the mail.
			if ( 400 !== $failure->status || ! str_contains( $failure->getMessage(), 'type must be' ) ) {
				throw $failure;
			}
		}
		if ( Statuses::PRODUCT === $type ) {
			$others = array_diff( Option::get( self::OPTION, array() ), array_keys( $statuses ) );
			Option::set( self::OPTION, array( ...$others, ...array_keys( $statuses, Statuses::SOLD_OUT, true ) ) );
		}
	}
}
