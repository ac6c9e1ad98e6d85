<?php
/**
 * Takes a person off the Cc and Bcc of a mail that others are still to get.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Privacy;

use Mailqueue\Outbox;

final class CarbonCopy {
	private const REST_OF_HEADER = '(.*(?:\n[ \t].*)*)\n?';

	/** Returns false, and changes nothing, if the mail is to them alone or names them elsewhere too. */
	public static function take_off( object $row, array $mail, string $address ): bool {
		$pattern            = Mentions::pattern( $address );
		$mail['recipients'] = array_values( preg_grep( $pattern, $mail['recipients'], PREG_GREP_INVERT ) );
		$mail['mime']       = base64_encode( gzcompress( self::without( $pattern, Mentions::message( $mail ) ) ) );
		if ( ! $mail['recipients'] || Mentions::names( $mail, $address ) ) {
			return false;
		}
		$payload = json_encode( $mail, JSON_UNESCAPED_SLASHES );
		$values  = array(
			'payload'    => $payload,
			'recipients' => json_encode( $mail['recipients'] ),
			'size'       => strlen( $payload ),
			'error'      => $row->error ? preg_replace( $pattern, '…', $row->error ) : null,
		);
		Outbox::change( $row, $values );
		return true;
	}

	private static function without( string $pattern, string $message ): string {
		$parts  = preg_split( '/(?<=\n)(?=\r?\n)/', $message, 2 );
		$others = static function ( array $header ) use ( $pattern ): string {
			preg_match_all( '/(?:"[^"]*"|[^,])+/', rtrim( $header[2] ), $entries );
			$kept = preg_grep( $pattern, $entries[0], PREG_GREP_INVERT );
			return $kept ? "$header[1]:" . implode( ',', $kept ) . "\r\n" : '';
		};
		$head   = preg_replace_callback( '/^(Cc|Bcc):' . self::REST_OF_HEADER . '/mi', $others, $parts[0] );
		if ( $head !== $parts[0] ) {
			// A broken signature is worse than none.
			$head = preg_replace( '/^DKIM-Signature:' . self::REST_OF_HEADER . '/mi', '', $head );
		}
		return $head . ( $parts[1] ?? '' );
	}
}
