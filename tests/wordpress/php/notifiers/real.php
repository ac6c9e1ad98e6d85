<?php
/** Drives a real notifier as the stand-ins are driven. TEST_NOTIFIER says which. */

use Automattic\WooCommerce\Internal\StockNotifications\Notification;

function subscribe( $address, $product_id ) {
	if ( 'woocommerce' === TEST_NOTIFIER ) {
		$notification = new Notification();
		$notification->set_product_id( $product_id );
		$notification->set_user_email( $address );
		$notification->set_status( 'active' );
		$notification->save();
		return;
	}
	$parent_id = wc_get_product( $product_id )->get_parent_id();
	$api       = new CWG_Instock_API( $parent_id ?: $product_id, $parent_id ? $product_id : 0, $address );
	$api->insert_data( $api->insert_subscriber() );
}

function waiting() {
	global $wpdb;
	return $wpdb->get_col(
		'woocommerce' === TEST_NOTIFIER
			? "SELECT user_email FROM {$wpdb->prefix}wc_stock_notifications WHERE status = 'active'"
			: "SELECT post_title FROM $wpdb->posts WHERE post_status = 'cwg_subscribed'"
	);
}

function run_jobs() {
	$hook = 'woocommerce' === TEST_NOTIFIER ? 'wc_send_stock_notifications_batch' : 'cwginstock_notify_process';
	foreach ( as_get_scheduled_actions( array( 'hook' => $hook, 'status' => 'pending', 'per_page' => -1 ), 'ids' ) as $id ) {
		ActionScheduler::runner()->process_action( $id );
	}
}
