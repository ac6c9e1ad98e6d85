<?php
/**
 * WooCommerce's own stock notifications, an alpha feature of 10.9.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Restock\Adapters;

use Automattic\WooCommerce\Internal\StockNotifications\StockSyncController;
use Mailqueue\Restock\Adapter;

final class WooCommerce implements Adapter {
	public function id(): string {
		return 'woocommerce';
	}

	public function title(): string {
		return 'WooCommerce Stock Notifications';
	}

	public function kind(): string {
		return 'customer_stock_notification';
	}

	public function moves(): array {
		return array( 'instock', 'onbackorder' );
	}

	/** Its classes ship with every 10.9, but only the enabled feature hooks the job that mails. */
	public function active(): bool {
		return has_action( 'wc_send_stock_notifications_batch' ) && class_exists( StockSyncController::class );
	}

	public function decline(): string {
		return '';
	}

	public function deliver( \WC_Product $product ): void {
		$controller = wc_get_container()->get( StockSyncController::class );
		$controller->handle_product_stock_status_change( $product->get_id(), $product->get_stock_status(), $product );
		$controller->process_queue();
	}
}
