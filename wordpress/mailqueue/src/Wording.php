<?php
/**
 * The sentences of the order notes, and the language and the times that they are written in.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Wording {
	/** Notes and the alarm are read by the shop's staff, whoever's request happens to write them. */
	public static function in_shop_language( callable $work ): mixed {
		// get_locale() alone would follow a customer's language wherever a plugin has switched to it.
		$switched = switch_to_locale( get_option( 'WPLANG', get_locale() ) ?: 'en_US' );
		try {
			return $work();
		} finally {
			if ( $switched ) {
				restore_previous_locale();
			}
		}
	}

	public static function time( int $timestamp ): string {
		return (string) wp_date( get_option( 'date_format' ) . ' ' . get_option( 'time_format' ), $timestamp );
	}

	/** @param array $outcome An outcome from the sync's answer. */
	public static function outcome( string $kind, array $outcome ): string {
		$title     = Kinds::title( $kind );
		$sentences = array(
			match ( $outcome['in_part'] && 'pending' !== $outcome['state'] ? 'in_part' : $outcome['state'] ) {
				/* translators: %s: a mail's title */
				'in_part' => sprintf( __( 'Mail “%s” reached only some of its recipients.', 'mailqueue' ), $title ),
				'sent' => $outcome['finished_at']
					/* translators: 1: a mail's title, 2: a date and time */
					? sprintf( __( 'Mail “%1$s” was sent (%2$s).', 'mailqueue' ), $title, self::time( strtotime( $outcome['finished_at'] ) ) )
					/* translators: %s: a mail's title */
					: sprintf( __( 'Mail “%s” was sent.', 'mailqueue' ), $title ),
				'failed' => 'bounced' === $outcome['reason']
					/* translators: %s: a mail's title */
					? sprintf( __( 'Mail “%s” came back undelivered.', 'mailqueue' ), $title )
					/* translators: %s: a mail's title */
					: sprintf( __( 'Mail “%s” could not be sent.', 'mailqueue' ), $title ),
				/* translators: %s: a mail's title */
				'pending' => sprintf( __( 'Mail “%s” was not delivered after all, and has been queued again.', 'mailqueue' ), $title ),
				'cancelled' => self::cancelled( $kind, $outcome['reason'] ),
				/* translators: %s: a mail's title */
				default => sprintf( __( 'The mail queue has no record of mail “%s”. It may not have been sent.', 'mailqueue' ), $title ),
			},
		);
		if ( $outcome['recipients'] && ( $outcome['in_part'] || 'cancelled' !== $outcome['state'] ) ) {
			/* translators: %s: a list of addresses */
			$sentences[] = sprintf( __( 'To: %s.', 'mailqueue' ), implode( ', ', $outcome['recipients'] ) );
		}
		if ( $outcome['in_part'] && $outcome['missed'] ) {
			/* translators: %s: a list of addresses */
			$sentences[] = sprintf( __( 'Not reached: %s.', 'mailqueue' ), implode( ', ', $outcome['missed'] ) );
		}
		if ( $outcome['reply'] ) {
			/* translators: %s: an SMTP reply */
			$sentences[] = sprintf( __( 'The mail server said: %s', 'mailqueue' ), $outcome['reply'] );
		}
		if ( $outcome['in_doubt'] ) {
			$sentences[] = __( 'An interrupted attempt may have delivered it earlier.', 'mailqueue' );
		}
		return implode( ' ', $sentences );
	}

	public static function cancelled( string $kind, string $reason ): string {
		return sprintf(
			/* translators: 1: a mail's title, 2: the reason */
			__( 'Mail “%1$s” was not sent: %2$s.', 'mailqueue' ),
			Kinds::title( $kind ),
			match ( $reason ) {
				'staff' => __( 'staff cancelled it', 'mailqueue' ),
				'aged_out' => __( 'it waited in the queue for too long', 'mailqueue' ),
				'superseded' => __( 'the order’s status was changed back, or the order was called off', 'mailqueue' ),
				'coalesced' => __( 'a newer mail says the same', 'mailqueue' ),
				'erased' => __( 'the recipient’s personal data was erased', 'mailqueue' ),
				'dead_address' => __( 'earlier mail showed that the address does not exist', 'mailqueue' ),
				'readdressed' => __( 'staff sent it to another address instead', 'mailqueue' ),
				default => $reason,
			}
		);
	}

	public static function refused( string $kind, string $error ): string {
		/* translators: 1: a mail's title, 2: an error message */
		return sprintf( __( 'Mail “%1$s” was refused by the mail queue (%2$s). It waits for you under Tools → Mail queue.', 'mailqueue' ), Kinds::title( $kind ), $error );
	}

	public static function sent_directly( string $kind ): string {
		/* translators: %s: a mail's title */
		return sprintf( __( 'Mail “%s” was sent directly, outside the queue.', 'mailqueue' ), Kinds::title( $kind ) );
	}
}
