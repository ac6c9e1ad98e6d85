<?php
/**
 * The shop's half of the hand-over: takes stock events from the sync, and reports on each.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Restock;

use Mailqueue\Lock;
use Mailqueue\Policy;
use Mailqueue\Reports;
use Mailqueue\RequestEnd;
use Mailqueue\Site;
use Mailqueue\Sql;

final class HandOver {
	private const TOPIC            = 'restock';
	private const BUDGET_SECONDS   = 10;
	private const MAX_REPORTS      = 2000;
	private const ERROR_CHARACTERS = 500;

	/** @var object[] The reports in the request that is under way. */
	private static array $reported = array();

	public static function register(): void {
		add_filter( 'mailqueue_sync_data', self::add_to_sync( ... ) );
		add_action( 'mailqueue_synced', self::take( ... ) );
		LastNotified::register();
	}

	private static function add_to_sync( array $data ): array {
		self::$reported = array();
		if ( ! Site::has_woocommerce() ) {
			return $data;
		}
		try {
			$notifiers = array_values( array_map( Notifiers::describe( ... ), Notifiers::active() ) );
		} catch ( \Throwable $error ) {
			// Someone else's adapter must not stop the sync, on which all mail depends.
			error_log( "Mail queue: a back-in-stock adapter failed: $error" );
			return $data;
		}
		self::$reported  = Reports::oldest( self::TOPIC, self::MAX_REPORTS );
		$data['restock'] = array(
			'notifiers' => $notifiers,
			'results'   => array_column( self::$reported, 'report' ),
		);
		return $data;
	}

	private static function take( array $answer ): void {
		if ( ! isset( $answer['restock'] ) ) {
			return;
		}
		Reports::remove( self::$reported );

		$claim    = $answer['restock']['claim'];
		$adapters = Notifiers::active();
		$deadline = microtime( true ) + RequestEnd::limit( self::BUDGET_SECONDS );
		$later    = array();
		foreach ( $answer['restock']['events'] as $event ) {
			$adapter = $adapters[ $event['notifier'] ] ?? null;
			$is_done = $adapter && microtime( true ) < $deadline && Policy::handles( $adapter->kind() )
				&& Lock::run( "product/{$event['product']}", 0, static fn() => self::attempt( $adapter, $event, $claim ) );
			if ( ! $is_done ) {
				$later[] = $event['id'];
			}
		}
		if ( $later ) {
			self::report( $claim, $later, 'later' );
		}
	}

	/**
	 * The notifier's work and our record of it commit together. Otherwise a kill between two of its
	 * steps could leave subscribers marked as queued, with no job to mail them.
	 */
	private static function attempt( Adapter $adapter, array $event, string $claim ): void {
		// Written first, so that a product on which PHP dies takes the blame and holds up no other.
		$crash_report = self::report( $claim, array( $event['id'] ), 'failed', __( 'PHP stopped in the middle of the hand-over.', 'mailqueue' ) );
		// After a fatal error, WordPress's shutdown would run inside the transaction and might commit it.
		$roll_back = static fn() => $GLOBALS['wpdb']->query( 'ROLLBACK' );
		add_action( 'shutdown', $roll_back, PHP_INT_MIN );
		try {
			Sql::transaction(
				static function () use ( $adapter, $event, $claim, $crash_report ): void {
					$result = Delivery::make( $adapter, $event );
					Reports::remove( $crash_report );
					self::report( $claim, array( $event['id'] ), $result );
				}
			);
		} catch ( \Throwable $error ) {
			Reports::remove( $crash_report );
			self::report( $claim, array( $event['id'] ), 'failed', $error->getMessage() );
		}
		remove_action( 'shutdown', $roll_back, PHP_INT_MIN );
	}

	/** Returns the report as Reports::remove() takes it. */
	private static function report( string $claim, array $ids, string $result, string $error = '' ): array {
		global $wpdb;
		$error = mb_substr( $error, 0, self::ERROR_CHARACTERS );
		Reports::add( self::TOPIC, compact( 'claim', 'ids', 'result', 'error' ) );
		// Reports::add() leaves $wpdb->insert_id as it was.
		return array( array( 'id' => $wpdb->get_var( 'SELECT LAST_INSERT_ID()' ) ) );
	}
}
