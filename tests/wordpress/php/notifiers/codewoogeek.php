<?php
/** A stand-in for CodeWooGeek's notifier. */

require __DIR__ . '/stand-in.php';

defined( 'CWGINSTOCK_VERSION' ) || define( 'CWGINSTOCK_VERSION', '7.2.1' );

function check_stock( $id ) {
	if ( 'instock' === wc_get_product( $id )->get_stock_status() ) {
		queue_subscribers( $id );
	}
}

stand_in( 'cwg_bis_instock', 'check_stock' );
add_action( 'cwg_backward_stock_check', fn( $ids ) => array_map( 'check_stock', $ids ) );
