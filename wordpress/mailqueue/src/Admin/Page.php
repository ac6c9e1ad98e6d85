<?php
/**
 * Tools → Mail queue: the plugin's state, and the mail that waits for staff.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Admin;

use Mailqueue\Alarm;
use Mailqueue\Incidents;
use Mailqueue\Kinds;
use Mailqueue\Outbox;
use Mailqueue\Pairing;
use Mailqueue\Schema;
use Mailqueue\Site;
use Mailqueue\Status;
use Mailqueue\Wording;

final class Page {
	private const SLUG = 'mailqueue';
	private const ROWS = 50;

	public static function register(): void {
		add_action( 'admin_menu', self::add( ... ) );
	}

	public static function url(): string {
		return admin_url( 'tools.php?page=' . self::SLUG );
	}

	public static function capability(): string {
		return Site::has_woocommerce() ? 'manage_woocommerce' : 'manage_options';
	}

	private static function add(): void {
		$title = __( 'Mail queue', 'mailqueue' );
		add_management_page( $title, $title, self::capability(), self::SLUG, self::show( ... ) );
	}

	private static function show(): void {
		printf( '<div class="wrap"><h1>%s</h1>', esc_html__( 'Mail queue', 'mailqueue' ) );
		Actions::show_result();

		echo '<table class="form-table">';
		foreach ( Status::lines() as $label => $value ) {
			printf( '<tr><th scope="row">%s</th><td>%s</td></tr>', esc_html( $label ), esc_html( (string) $value ) );
		}
		echo '</table>';
		Actions::show_buttons(
			array_filter(
				array(
					'sync'    => __( 'Sync now', 'mailqueue' ),
					'dismiss' => Incidents::recent() ? __( 'Dismiss the last day’s warnings', 'mailqueue' ) : null,
				)
			)
		);

		// A copy's outbox is the live shop's mail.
		if ( Schema::exists() && ! Pairing::is_copy() ) {
			self::show_rows( __( 'Refused mail', 'mailqueue' ), Outbox::rows( Outbox::REFUSED, self::ROWS ) );
			if ( Outbox::age_seconds() >= Alarm::STUCK_SECONDS ) {
				self::show_rows( __( 'Stuck mail', 'mailqueue' ), Outbox::rows( Outbox::WAITING, self::ROWS ) );
			}
		}
		echo '</div>';
	}

	private static function show_rows( string $heading, array $rows ): void {
		if ( ! $rows ) {
			return;
		}
		printf( '<h2>%s</h2><table class="widefat striped"><thead><tr>', esc_html( $heading ) );
		$columns = array( __( 'Created', 'mailqueue' ), __( 'Mail', 'mailqueue' ), __( 'Order', 'mailqueue' ), __( 'Recipients', 'mailqueue' ), __( 'Cause', 'mailqueue' ), __( 'Actions', 'mailqueue' ) );
		foreach ( $columns as $column ) {
			printf( '<th scope="col">%s</th>', esc_html( $column ) );
		}
		echo '</tr></thead><tbody>';
		array_map( self::show_row( ... ), $rows );
		echo '</tbody></table>';
	}

	private static function show_row( object $row ): void {
		$is_refused = Outbox::REFUSED === $row->state;
		$cells      = array(
			Wording::time( (int) $row->created_at ),
			Kinds::title( $row->kind ),
			$row->order_id ? "#{$row->order_id}" : '',
			implode( ', ', json_decode( $row->recipients ) ),
			$is_refused ? $row->error : __( 'The service has not answered. If it got the mail nonetheless, sending it directly sends it twice.', 'mailqueue' ),
		);
		echo '<tr>';
		foreach ( $cells as $cell ) {
			printf( '<td>%s</td>', esc_html( $cell ) );
		}
		echo '<td>';
		Actions::show_buttons(
			array_filter(
				array(
					'send'    => __( 'Send directly', 'mailqueue' ),
					'retry'   => $is_refused ? __( 'Try again', 'mailqueue' ) : null,
					'discard' => __( 'Discard', 'mailqueue' ),
				)
			),
			(int) $row->id
		);
		echo '</td></tr>';
	}
}
