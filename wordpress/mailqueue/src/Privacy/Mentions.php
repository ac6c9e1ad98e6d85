<?php
/**
 * Finds the rows of the outbox that name a person.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Privacy;

use Mailqueue\Outbox;
use Mailqueue\Schema;

final class Mentions {
	private const PAGE_ROWS = 500;

	/** @return \Generator<object, array> The rows, each with its mail as the webhook takes it. */
	public static function of( string $address ): \Generator {
		foreach ( trim( $address ) ? self::mails( Outbox::WAITING, Outbox::REFUSED, Outbox::POSTED ) : array() as $row => $mail ) {
			if ( self::names( $mail, trim( $address ) ) ) {
				yield $row => $mail;
			}
		}
	}

	/** Finds the address, but not as a part of a longer one. */
	public static function pattern( string $address ): string {
		return '/(?<![\w.+-])(?<!\w\')' . preg_quote( $address, '/' ) . '(?![\w-]|\.\w)/i';
	}

	/** The shop's own address is in its customers' mail too, so for that only mail to it alone counts. */
	public static function names( array $mail, string $address ): bool {
		$pattern     = self::pattern( $address );
		$is_the_shop = preg_grep( $pattern, array( (string) get_option( 'woocommerce_email_from_address' ), (string) get_option( 'admin_email' ) ) );
		return $is_the_shop ? ! preg_grep( $pattern, $mail['recipients'], PREG_GREP_INVERT ) : (bool) preg_grep( $pattern, self::texts( $mail ) );
	}

	/** @return \Generator<object, array> Likewise, all rows in these states that have a body. */
	public static function mails( string ...$states ): \Generator {
		foreach ( Schema::exists() ? $states : array() as $state ) {
			$rows = Outbox::rows( $state, self::PAGE_ROWS );
			while ( $rows ) {
				foreach ( $rows as $row ) {
					foreach ( Outbox::payloads( array( $row ) ) as $payload ) {
						yield $row => json_decode( $payload, true );
					}
				}
				$rows = Outbox::rows( $state, self::PAGE_ROWS, (int) $row->id );
			}
		}
	}

	/** @return string[] Every address that the mail names, in lower case. */
	public static function addresses( array $mail ): array {
		preg_match_all( '/(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++/', implode( ' ', self::texts( $mail ) ), $found );
		return array_unique( array_map( strtolower( ... ), array( ...$mail['recipients'], ...$found[0] ) ) );
	}

	public static function message( array $mail ): string {
		return gzuncompress( base64_decode( $mail['mime'] ) );
	}

	/** @return string[] Every part of the message is legible in one of them, however it is encoded. */
	private static function texts( array $mail ): array {
		$message = self::message( $mail );
		preg_match_all( '~^Content-Transfer-Encoding: base64\r\n(?:[^\r]++\r\n)*+\r\n([\w+/=\r\n]++)~mi', $message, $parts );
		return array(
			...$mail['recipients'],
			$mail['customer']['email'] ?? '',
			$message,
			quoted_printable_decode( $message ),
			...array_map( base64_decode( ... ), $parts[1] ),
		);
	}
}
