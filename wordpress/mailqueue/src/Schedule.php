<?php
/**
 * Runs the sync every minute: by Action Scheduler, or by WP-Cron where that is missing.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Schedule {
	private const HOOK     = 'mailqueue_sync';
	private const INTERVAL = 'mailqueue_minute';
	private const OPTION   = 'mailqueue_cron_at';

	/** Action Scheduler counts from the end of a run, so a full minute would miss every other tick. */
	private const ACTION_SECONDS = 30;

	/** Ahead of the thousands of actions that a bulk change can leave. */
	private const ACTION_PRIORITY = 0;

	public static function register(): void {
		add_filter( 'cron_schedules', self::add_interval( ... ) );
		add_action( self::HOOK, self::tick( ... ) );
		add_action( 'wp_loaded', self::ensure( ... ) );
		add_action( 'in_admin_header', self::stand_in_for_cron( ... ) );
	}

	public static function is_late(): bool {
		return time() - (int) Option::get( self::OPTION, time() ) > Sync::OVERDUE_SECONDS;
	}

	public static function record_run(): void {
		Option::set( self::OPTION, time() );
	}

	private static function add_interval( mixed $schedules ): array {
		return (array) $schedules + array(
			self::INTERVAL => array(
				'interval' => MINUTE_IN_SECONDS,
				'display'  => 'Mail queue',
			),
		);
	}

	private static function tick(): void {
		self::record_run();
		Sync::unless_backing_off();
	}

	/** Looking costs a query, which the shop's own pages are spared. */
	private static function ensure(): void {
		$is_backstage = wp_doing_cron() || 'cli' === PHP_SAPI || ( is_admin() && ! wp_doing_ajax() );
		if ( ! $is_backstage || wp_installing() || Config::problem() ) {
			return;
		}
		// Starts the clock, so that a cron which has never run becomes late too.
		Option::set( self::OPTION, Option::get( self::OPTION, time() ) );
		if ( ! did_action( 'action_scheduler_init' ) ) {
			if ( ! wp_next_scheduled( self::HOOK ) ) {
				wp_schedule_event( time(), self::INTERVAL, self::HOOK );
			}
			return;
		}
		wp_clear_scheduled_hook( self::HOOK );
		if ( ! as_has_scheduled_action( self::HOOK ) ) {
			as_schedule_recurring_action( time(), self::ACTION_SECONDS, self::HOOK, array(), 'mailqueue', true, self::ACTION_PRIORITY );
		}
	}

	/** So a new shop pairs at once, and the service gets to hear that cron is not running. */
	private static function stand_in_for_cron(): void {
		if ( ! Pairing::is_copy() && Sync::is_overdue() ) {
			RequestEnd::add( 'sync', Sync::unless_backing_off( ... ) );
		}
	}
}
