<?php
/**
 * The plugin's row under Plugins, and uploads of its zip.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Admin;

use Mailqueue\Site;

final class Installation {
	public static function register(): void {
		add_filter( 'plugin_action_links_' . plugin_basename( MAILQUEUE_PLUGIN_FILE ), self::add_link( ... ) );
		add_filter( 'plugin_row_meta', self::mark_second_copy( ... ), 10, 3 );
		add_filter( 'upgrader_source_selection', self::aim_at_this_copy( ... ), 5 );
	}

	private static function add_link( array $links ): array {
		return array( 'mailqueue' => sprintf( '<a href="%s">%s</a>', esc_url( Page::url() ), esc_html__( 'Status', 'mailqueue' ) ) ) + $links;
	}

	/** A renamed zip makes one if it is uploaded while the plugin is inactive, when none of this code runs. */
	private static function mark_second_copy( mixed $notes, mixed $file, mixed $headers = array() ): mixed {
		if ( 'mailqueue' === ( $headers['TextDomain'] ?? '' ) && plugin_basename( MAILQUEUE_PLUGIN_FILE ) !== $file ) {
			$notes[] = '<strong>' . esc_html__( 'This is a second copy, which is not used. Keep only one.', 'mailqueue' ) . '</strong>';
		}
		return $notes;
	}

	/**
	 * WordPress names the plugin's folder after the zip, which a browser may have renamed to "… (1).zip".
	 * Under the name of this copy's folder, it offers to replace this copy.
	 */
	private static function aim_at_this_copy( mixed $source ): mixed {
		global $wp_filesystem;
		if ( ! is_string( $source ) || ! $wp_filesystem->exists( "{$source}mailqueue.php" ) || ! $wp_filesystem->exists( "{$source}mailqueue/bootstrap.php" ) ) {
			return $source;
		}
		$folder = dirname( plugin_basename( MAILQUEUE_PLUGIN_FILE ) );
		if ( ! in_array( WP_PLUGIN_DIR . "/$folder/mailqueue.php", Site::plugin_files(), true ) ) {
			return new \WP_Error( 'mailqueue_must_use', __( 'The mail queue is installed as a must-use plugin. To upgrade it, unpack the zip over the old files in wp-content/mu-plugins/.', 'mailqueue' ) );
		}
		// It ends up inside the unpacked folder, which WordPress deletes afterwards.
		$aside    = untrailingslashit( $source ) . '-aside';
		$is_moved = $wp_filesystem->move( $source, $aside ) && $wp_filesystem->mkdir( $source ) && $wp_filesystem->move( $aside, $source . $folder );
		return $is_moved ? "$source$folder/" : new \WP_Error( 'mailqueue_not_moved', __( 'The unpacked zip could not be moved. Check the permissions of wp-content/upgrade/.', 'mailqueue' ) );
	}
}
