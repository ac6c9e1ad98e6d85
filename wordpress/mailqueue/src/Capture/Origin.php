<?php
/**
 * Tells from the call stack where the mail that is being sent comes from.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Capture;

use Mailqueue\Kinds;
use Mailqueue\Site;

final class Origin {
	private const FRAMES = 24;

	/** Test mails and previews, recovery mode's mail, and the plugin's own. */
	private const NEEDS_TRUE_RESULT = '/(?<![a-z])(send_?)?test_?e?mail|send_email_preview|send_preview_email|send_recovery_mode_email'
		. '|SMTP\\\\Admin\\\\|^Mailqueue\\\\(Alarm|Relay)::/im';

	/** Kinds by the function that calls wp_mail(). */
	private const PURPOSES = array(
		'wordpress:password_reset' => '/::retrieve_password$/',
		'wordpress:new_user'       => '/^::(wp_new_user_notification|wpmu_signup_|wpmu_welcome_)/',
		'wordpress:account'        => '/^::(wp_update_user|send_confirmation_on_profile_email|\w+_new_admin_email|wp_\w+_change_notification)$/',
		'wordpress:comments'       => '/^::wp_(notify_postauthor|notify_moderator|send_note_notification)$/',
		'wordpress:privacy'        => '/^::(wp_send_user_request|_?wp_privacy_)/',
		'wordpress:updates'        => '/^WP_Automatic_Updater::/',
		'stock_alert'              => '/^WC_Emails::/',
	);

	private readonly array $frames;

	/** @var string[] Each frame's "class::function". */
	private readonly array $names;

	public function __construct() {
		$this->frames = debug_backtrace( DEBUG_BACKTRACE_IGNORE_ARGS, self::FRAMES );
		$this->names  = array_map( static fn( array $frame ) => ( $frame['class'] ?? '' ) . "::{$frame['function']}", $this->frames );
	}

	/** Such a mail is neither queued nor rescued: whoever sends it must learn whether it has left. */
	public function needs_true_result(): bool {
		return (bool) preg_match( self::NEEDS_TRUE_RESULT, implode( "\n", $this->names ) );
	}

	/** Null for a mail that must be left alone. */
	public function kind(): ?string {
		$call = array_search( '::wp_mail', $this->names, true );
		if ( false === $call || $this->needs_true_result() ) {
			return null;
		}
		foreach ( self::PURPOSES as $kind => $pattern ) {
			if ( preg_match( $pattern, $this->names[ $call + 1 ] ?? '' ) ) {
				return $kind;
			}
		}
		$files = array_column( array_slice( $this->frames, $call ), 'file' );
		foreach ( array_map( wp_normalize_path( ... ), $files ) as $file ) {
			$kind = self::of_plugin( $file ) ?? self::of_theme( $file );
			if ( $kind ) {
				return $kind;
			}
		}
		return 'wordpress:other';
	}

	private static function of_plugin( string $file ): ?string {
		// It knows of must-use plugins and of symbolic links, and leaves any other path whole.
		$path = plugin_basename( $file );
		$slug = self::slug( $path );
		if ( trim( $file, '/' ) === $path || str_starts_with( $file, wp_normalize_path( dirname( __DIR__, 2 ) ) ) ) {
			return null;
		}
		return Kinds::notice( 'plugin:' . Kinds::clean( $slug ), static fn() => self::plugin_name( $slug ) );
	}

	private static function of_theme( string $file ): ?string {
		foreach ( array( get_stylesheet_directory(), get_template_directory() ) as $folder ) {
			if ( str_starts_with( $file, wp_normalize_path( realpath( $folder ) ?: $folder ) . '/' ) ) {
				$slug = basename( $folder );
				return Kinds::notice( 'theme:' . Kinds::clean( $slug ), static fn() => wp_get_theme( $slug )->get( 'Name' ) ?: $slug );
			}
		}
		return null;
	}

	private static function plugin_name( string $slug ): string {
		foreach ( array( ...Site::plugin_files(), ...wp_get_mu_plugins() ) as $file ) {
			if ( self::slug( plugin_basename( $file ) ) === $slug ) {
				return get_file_data( $file, array( 'Plugin Name' ) )[0] ?: $slug;
			}
		}
		return $slug;
	}

	private static function slug( string $path ): string {
		return basename( explode( '/', $path )[0], '.php' );
	}
}
