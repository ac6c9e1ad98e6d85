<?php
/**
 * Shows the warnings at the top of wp-admin.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Admin;

use Mailqueue\Warnings;

final class Notices {
	public static function register(): void {
		add_action( 'admin_notices', self::show( ... ) );
	}

	private static function show(): void {
		if ( ! current_user_can( Page::capability() ) ) {
			return;
		}
		foreach ( Warnings::texts() as $text ) {
			printf(
				'<div class="notice notice-warning"><p><a href="%s"><strong>%s</strong></a>: %s</p></div>',
				esc_url( Page::url() ),
				esc_html__( 'Mail queue', 'mailqueue' ),
				esc_html( $text )
			);
		}
	}
}
