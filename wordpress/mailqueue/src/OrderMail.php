<?php
/**
 * How one mail of an order stands, going by its row of the outbox.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class OrderMail {
	public const WAITING   = 'waiting';
	public const SENT      = 'sent';
	public const FAILED    = 'failed';
	public const CANCELLED = 'cancelled';

	/** The queue gave these up, though the customer should have had them. */
	private const GIVEN_UP = array( 'aged_out', 'dead_address' );

	public readonly string $state;

	/** Whether staff have sent it again, or a later mail of its kind has taken its place. */
	private bool $is_replaced;

	private readonly string $outcome;

	/** The time of a sent mail, and the reason of any other. */
	private readonly string $detail;

	private function __construct( public readonly object $row ) {
		list( $this->outcome, $this->detail ) = explode( ':', $row->noted, 2 ) + array( '', '' );

		$this->is_replaced = (bool) $row->is_resent;
		$this->state       = match ( true ) {
			Outbox::REFUSED === $row->state => self::FAILED,
			in_array( $this->outcome, array( 'sent', 'sent_directly' ), true ) => self::SENT,
			Outbox::SETTLED !== $row->state => self::WAITING,
			'cancelled' === $this->outcome && ! in_array( $this->detail, self::GIVEN_UP, true ) => self::CANCELLED,
			default => self::FAILED,
		};
	}

	/**
	 * In one query.
	 *
	 * @param int[] $order_ids
	 * @return array<int, self[]> Each order's mails, the newest first.
	 */
	public static function of( array $order_ids, int $after_row = 0 ): array {
		global $wpdb;
		$mails = array_fill_keys( $order_ids, array() );
		// A copy's outbox is the live shop's mail, and is no longer kept up to date.
		if ( ! $order_ids || ! Schema::exists() || Pairing::is_copy() ) {
			return $mails;
		}
		Schema::ensure();
		$ids   = implode( ',', array_map( intval( ... ), $order_ids ) );
		$rows  = $wpdb->get_results( 'SELECT id, state, kind, order_id, created_at, noted, expected_at, is_resent FROM ' . Outbox::table() . " WHERE order_id IN ($ids)" );
		$later = array();
		foreach ( wp_list_sort( array_filter( $rows, static fn( object $row ) => $row->id > $after_row ), 'id', 'DESC' ) as $row ) {
			$mail              = new self( $row );
			$mail->is_replaced = $mail->is_replaced || isset( $later[ $row->order_id ][ $row->kind ] );
			// Each note to the customer says something else.
			if ( self::CANCELLED !== $mail->state && 'customer_note' !== $row->kind ) {
				$later[ $row->order_id ][ $row->kind ] = true;
			}
			$mails[ $row->order_id ][] = $mail;
		}
		return $mails;
	}

	/** @return self[] The newest first. */
	public static function of_order( \WC_Order $order ): array {
		return self::of( array( $order->get_id() ) )[ $order->get_id() ];
	}

	/** @param self[] $mails */
	public static function waiting( array $mails ): array {
		return array_filter( $mails, static fn( self $mail ) => self::WAITING === $mail->state );
	}

	public function needs_staff(): bool {
		return self::FAILED === $this->state && ( ! $this->is_replaced || Outbox::REFUSED === $this->row->state );
	}

	public function was_superseded(): bool {
		return self::CANCELLED === $this->state && 'superseded' === $this->detail;
	}

	/** Null while the service has given no time, or none that can be trusted. */
	public function expected_at(): ?int {
		return Outbox::POSTED === $this->row->state && $this->row->expected_at && ! Verdict::of_delay() ? (int) $this->row->expected_at : null;
	}

	public function standing(): string {
		return match ( true ) {
			Outbox::REFUSED === $this->row->state => __( 'Refused by the queue. It waits for you under Tools → Mail queue.', 'mailqueue' ),
			self::WAITING === $this->state => $this->outlook(),
			'sent_directly' === $this->outcome => __( 'Sent directly', 'mailqueue' ),
			/* translators: %s: a date and time */
			'sent' === $this->outcome => $this->detail ? sprintf( __( 'Sent %s', 'mailqueue' ), Wording::time( strtotime( $this->detail ) ) ) : __( 'Sent', 'mailqueue' ),
			'cancelled' === $this->outcome => Wording::cancelled( $this->row->kind, $this->detail ),
			'bounced' === $this->detail => __( 'Bounced: it came back undelivered', 'mailqueue' ),
			'partly_refused' === $this->detail => __( 'Failed for some of its recipients', 'mailqueue' ),
			'failed' === $this->outcome => __( 'Failed: it could not be sent', 'mailqueue' ),
			default => __( 'The queue has no record of it. It may not have been sent.', 'mailqueue' ),
		};
	}

	private function outlook(): string {
		$time = $this->expected_at();
		return match ( true ) {
			! $time => __( 'Waiting', 'mailqueue' ),
			/* translators: %s: a date and time */
			$time > time() => sprintf( __( 'Waiting until about %s', 'mailqueue' ), Wording::time( $time ) ),
			/* translators: %s: a date and time */
			default => sprintf( __( 'Waiting for word that it has gone. It was due about %s', 'mailqueue' ), Wording::time( $time ) ),
		};
	}
}
