<?php
/** A stand-in for the extension WooCommerce Back In Stock Notifications. */

require __DIR__ . '/stand-in.php';

class WC_BIS_Sync extends Collector {
	public function product_stock_status_changed( $id, $status, $product ) {
		$this->collect( $id, $status );
	}

	public function sync() {
		$this->act();
	}
}

function WC_BIS() {
	static $extension;
	return $extension ??= (object) array( 'sync' => new WC_BIS_Sync() );
}

stand_in( 'bis_notification_received', array( WC_BIS()->sync, 'product_stock_status_changed' ) );
add_action( 'shutdown', array( WC_BIS()->sync, 'sync' ) );
