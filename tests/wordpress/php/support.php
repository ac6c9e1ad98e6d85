<?php
/** A must-use plugin for the test shop: its own mail server, and short cuts for the scenarios. */

add_action(
	'phpmailer_init',
	function ( $mailer ) {
		if ( defined( 'TEST_SMTP_PORT' ) ) {
			$mailer->isSMTP();
			$mailer->Host        = '127.0.0.1';
			$mailer->Port        = TEST_SMTP_PORT;
			$mailer->SMTPAutoTLS = false;
		}
	}
);
add_filter( 'wp_mail_from', fn() => 'wordpress@example.cz', 1 );

// The shop's own requests would start cron and background jobs at moments that no test chose.
add_filter(
	'pre_http_request',
	fn( $response, $arguments, $url ) => str_ends_with( $url, '/webhook/' ) ? $response : new WP_Error( 'blocked', 'Blocked in tests.' ),
	10,
	3
);
add_filter( 'woocommerce_prevent_automatic_wizard_redirect', '__return_true' );

/** An order in processing, made without any mail. */
function make_order( $address, $name = 'Růžena' ) {
	add_filter( 'woocommerce_email_enabled_new_order', '__return_false' );
	add_filter( 'woocommerce_email_enabled_customer_processing_order', '__return_false' );
	$order = new WC_Order();
	$order->set_billing_email( $address );
	$order->set_billing_first_name( $name );
	$order->set_total( 100 );
	$order->set_status( 'processing' );
	$order->save();
	return $order->get_id();
}

function complete( ...$ids ) {
	foreach ( $ids as $id ) {
		wc_get_order( $id )->update_status( 'completed' );
	}
}

/** Sends the order's "completed" mail, whatever its status. */
function resend( $id ) {
	WC()->mailer()->get_emails()['WC_Email_Customer_Completed_Order']->trigger( $id );
}
