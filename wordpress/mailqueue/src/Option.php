<?php
/**
 * The plugin's state in the options table, read and written around the object cache.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

/**
 * The command line often has another object cache than the web. Through get_option(), neither would
 * ever see what the other has stored.
 */
final class Option {
	/** @var array<string, array<string, string>> This request's copy, for each site of a network. */
	private static array $stored = array();

	public static function get( string $name, mixed $fallback = null ): mixed {
		return maybe_unserialize( self::all()[ $name ] ?? $fallback );
	}

	public static function set( string $name, mixed $value ): void {
		global $wpdb;
		$text = (string) maybe_serialize( map_deep( $value, self::without_emoji( ... ) ) );
		if ( ( self::all()[ $name ] ?? null ) !== $text ) {
			Sql::insert(
				$wpdb->prepare(
					"INSERT INTO $wpdb->options (option_name, option_value, autoload) VALUES (%s, %s, 'no')
					ON DUPLICATE KEY UPDATE option_value = VALUES(option_value), autoload = 'no'",
					$name,
					$text
				)
			);
			self::$stored[ $wpdb->options ][ $name ] = $text;
		}
	}

	public static function delete( string $name ): void {
		global $wpdb;
		if ( isset( self::all()[ $name ] ) ) {
			$wpdb->query( $wpdb->prepare( "DELETE FROM $wpdb->options WHERE option_name = %s", $name ) );
			unset( self::$stored[ $wpdb->options ][ $name ] );
		}
	}

	/** The next read sees what other processes have stored meanwhile. */
	public static function refresh(): void {
		self::$stored = array();
	}

	/** A utf8mb3 options table would refuse the whole value over one. */
	private static function without_emoji( mixed $value ): mixed {
		return is_string( $value ) ? preg_replace( '/[\xF0-\xF4][\x80-\xBF]{3}/', '', $value ) : $value;
	}

	private static function all(): array {
		global $wpdb;
		return self::$stored[ $wpdb->options ] ??= array_column(
			(array) $wpdb->get_results( "SELECT option_name, option_value FROM $wpdb->options WHERE option_name LIKE 'mailqueue\_%'" ),
			'option_value',
			'option_name'
		);
	}
}
