<?php
/**
 * The one sentence that says whether the queue works, and if not, why.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Verdict {
	/** @param string $tone As WordPress names its notices: success, info, warning or error. */
	private function __construct( public readonly string $tone, public readonly string $text ) {}

	public static function now(): self {
		return self::of_delay() ?? match ( true ) {
			'disabled' === Policy::current()['mode'] => new self( 'info', __( 'The queue is switched off in the service, so the shop sends its mail itself.', 'mailqueue' ) ),
			! Policy::is_in_force() => new self( 'info', __( 'The queue is not set up yet: the shop sends its mail itself until the service has sent a test mail and has its caps.', 'mailqueue' ) ),
			self::needs_attention() => new self( 'warning', __( 'The queue works, but needs your attention.', 'mailqueue' ) ),
			default => new self( 'success', __( 'The queue works.', 'mailqueue' ) ),
		};
	}

	/** Why no time can be trusted for waiting mail, if that is so. */
	public static function of_delay(): ?self {
		return self::of_connection() ?? self::of_stop();
	}

	private static function needs_attention(): bool {
		return Warnings::codes() || wp_list_filter( Briefing::problems(), array( 'level' => 'notice' ), 'NOT' );
	}

	private static function of_connection(): ?self {
		return match ( true ) {
			(bool) Config::problem() => new self( 'info', __( 'The queue is not set up yet: wp-config.php lacks a usable address or secret, so the shop sends its mail itself.', 'mailqueue' ) ),
			Pairing::is_copy() => new self( 'warning', __( 'The queue is not used here: this site is taken for a copy of the shop, and sends its mail itself.', 'mailqueue' ) ),
			! Pairing::is_paired() => new self( 'info', __( 'The queue is not set up yet: the shop has not reached the service, and sends its mail itself.', 'mailqueue' ) ),
			! Backoff::is_clear() => new self( 'error', __( 'The queue does not work: the shop cannot hand its mail to the service.', 'mailqueue' ) ),
			Policy::is_kept() => new self( 'error', __( 'The queue does not work as it should: the service has lost its settings.', 'mailqueue' ) ),
			/* translators: %s: a date and time */
			Sync::synced_at() && Sync::is_overdue() => new self( 'warning', sprintf( __( 'It is not known whether the queue works: the last sync was on %s.', 'mailqueue' ), Wording::time( Sync::synced_at() ) ) ),
			default => null,
		};
	}

	private static function of_stop(): ?self {
		$stop = current( wp_list_filter( Briefing::problems(), array( 'holds_mail' => true ) ) );
		/* translators: %s: the service's words, such as "Paused since 10:04, 3 waiting" */
		return $stop ? new self( 'error' === $stop['level'] ? 'error' : 'warning', sprintf( __( 'Mail is held up. %s.', 'mailqueue' ), $stop['text'] ) ) : null;
	}
}
