<?php
/**
 * WooCommerce Back In Stock Notifications, the paid extension.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Restock\Adapters;

use Mailqueue\Restock\Adapter;

final class WooExtension implements Adapter {
	public function id(): string {
		return 'woo_extension';
	}

	public function title(): string {
		return 'WooCommerce Back In Stock Notifications';
	}

	public function kind(): string {
		return 'bis_notification_received';
	}

	/** On a move out of stock it withdraws the mail that it has not yet sent. */
	public function moves(): array {
		return array( 'instock', 'onbackorder', 'outofstock' );
	}

	public function active(): bool {
		return function_exists( 'WC_BIS' ) && is_object( WC_BIS()->sync ?? null );
	}

	public function decline(): string {
		return '';
	}

	public function deliver( \WC_Product $product ): void {
		WC_BIS()->sync->product_stock_status_changed( $product->get_id(), $product->get_stock_status(), $product );
		WC_BIS()->sync->sync();
	}
}
