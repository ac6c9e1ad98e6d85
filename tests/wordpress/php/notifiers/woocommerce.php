<?php
/** A stand-in for WooCommerce's own stock notifications. */

namespace Automattic\WooCommerce\Internal\StockNotifications {
	require __DIR__ . '/stand-in.php';

	class StockSyncController extends \Collector {
		public function get( $class ) {
			return $this;
		}

		public function handle_product_stock_status_change( $id, $status, $product ) {
			$this->collect( $id, $status );
		}

		public function process_queue() {
			$this->act();
		}
	}
}

namespace {
	function wc_get_container() {
		static $controller;
		return $controller ??= new Automattic\WooCommerce\Internal\StockNotifications\StockSyncController();
	}

	stand_in( 'customer_stock_notification', array( wc_get_container(), 'handle_product_stock_status_change' ) );
	add_action( 'shutdown', array( wc_get_container(), 'process_queue' ) );
	add_action( 'wc_send_stock_notifications_batch', 'run_jobs' );
}
