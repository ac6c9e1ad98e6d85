<?php
/**
 * Writes on an order what became of its mail.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class OrderNotes {
	/**
	 * Changes an outbox row and notes that on its order in one transaction, so that the note is
	 * written once, whoever dies or runs at the same time.
	 *
	 * @param callable(): bool   $change Returns whether it changed the row.
	 * @param callable(): string $text   Called in the shop's language.
	 */
	public static function write( object $row, callable $change, callable $text ): void {
		$work = static function () use ( $row, $change, $text ): void {
			$order = $row->order_id && function_exists( 'wc_get_order' ) ? wc_get_order( (int) $row->order_id ) : false;
			if ( $change() && $order instanceof \WC_Order ) {
				$order->add_order_note( esc_html( Wording::in_shop_language( $text ) ) );
			}
		};
		try {
			Sql::transaction( $work );
		} catch ( \Throwable $error ) {
			// Another plugin's fault with one order must not hold up the rest. The row is tried again.
			error_log( "Mail queue: no note on order {$row->order_id}: $error" );
		}
	}
}
