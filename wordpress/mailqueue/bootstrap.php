<?php
/**
 * Loads the plugin's classes on demand and hooks them into WordPress.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

use Automattic\WooCommerce\Utilities\FeaturesUtil;

defined( 'ABSPATH' ) || exit;

spl_autoload_register(
	static function ( string $name ): void {
		$file = __DIR__ . '/src' . strtr( substr( $name, strlen( __NAMESPACE__ ) ), '\\', '/' ) . '.php';
		if ( str_starts_with( $name, __NAMESPACE__ . '\\' ) && is_file( $file ) ) {
			require $file;
		}
	}
);

// WooCommerce asks this only of ordinary plugins. From a must-use one it logs an error on each request.
if ( did_action( 'muplugins_loaded' ) ) {
	add_action(
		'before_woocommerce_init',
		static fn() => FeaturesUtil::declare_compatibility( 'custom_order_tables', MAILQUEUE_PLUGIN_FILE )
	);
}

Capture\Interception::register();
Capture\WooCommerceMail::register();
DirectMail::register();
Schedule::register();
Privacy\Eraser::register();
Privacy\Exporter::register();
Restock\HandOver::register();
Briefing::register();
Truth\Changes::register();
Truth\RestoredOrders::register();
Admin\SiteHealth::register();
Admin\Deactivation::register();
Admin\Installation::register();

if ( is_admin() ) {
	Admin\Notices::register();
	Admin\Page::register();
	Admin\Actions::register();
	Admin\Assets::register();
	Admin\OrderBox::register();
	Admin\OrderColumn::register();
	Admin\BulkNotice::register();
	Admin\Refresh::register();
	Admin\Resend::register();
}

if ( defined( 'WP_CLI' ) && WP_CLI ) {
	\WP_CLI::add_command( 'mailqueue', Command::class );
}
