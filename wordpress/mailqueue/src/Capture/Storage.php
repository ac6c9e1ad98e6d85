<?php
/**
 * Puts a finished mail in the outbox, and sees to it that a rollback does not take it out.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Capture;

use Mailqueue\Flush;
use Mailqueue\Incidents;
use Mailqueue\Outbox;
use Mailqueue\Policy;
use Mailqueue\RequestEnd;
use Mailqueue\Schema;
use Mailqueue\Uuid;

final class Storage {
	/** The service takes no more in one mail. */
	private const MAX_RECIPIENTS = 100;

	/** Memory needed to compress, encode and store a message, in multiples of its size. */
	private const MEMORY_FACTOR = 8;

	/** This request's mails, one to a line. It moves to a file as it grows. */
	private static ?\SplTempFileObject $copies = null;

	/** @var string[] Their ids. */
	private static array $ids = array();

	/**
	 * @param array $mail The mail as the webhook takes it, but with no id and its message as it is.
	 * @return string[] The ids of its rows. None if it is not stored.
	 */
	public static function add( array $mail ): array {
		if ( strlen( $mail['mime'] ) > self::max_bytes() ) {
			Incidents::record( 'too_large' );
			return array();
		}
		$mail['mime'] = base64_encode( gzcompress( $mail['mime'] ) );
		$mail        += array(
			'compression' => 'zlib',
			'created_at'  => gmdate( DATE_ATOM ),
		);
		$parts        = array_map(
			static fn( array $recipients ) => array( 'id' => Uuid::random() ) + compact( 'recipients' ) + $mail,
			array_chunk( $mail['recipients'], self::MAX_RECIPIENTS )
		);
		if ( ! $parts || ! self::insert( ...$parts ) ) {
			return array();
		}

		self::$copies ??= new \SplTempFileObject();
		foreach ( $parts as $part ) {
			self::$ids[] = $part['id'];
			self::$copies->fwrite( json_encode( $part, JSON_UNESCAPED_SLASHES ) . "\n" );
		}
		RequestEnd::add( 'flush', self::flush( ... ) );
		return array_column( $parts, 'id' );
	}

	private static function insert( array ...$mails ): bool {
		$is_stored = Outbox::add( ...$mails );
		if ( ! $is_stored ) {
			Incidents::record( 'not_stored' );
			Schema::doubt();
		}
		return $is_stored;
	}

	private static function flush(): void {
		self::undo_rollbacks();
		Flush::unless_backing_off();
	}

	/** Without the queue, a mail made in a transaction would have gone whatever became of that. */
	private static function undo_rollbacks(): void {
		$lost         = array_flip( array_diff( self::$ids, array_keys( Outbox::by_uuid( self::$ids ) ) ) );
		$copies       = self::$copies;
		self::$ids    = array();
		self::$copies = null;
		foreach ( $lost ? $copies : array() as $line ) {
			$mail = json_decode( $line, true );
			if ( isset( $lost[ $mail['id'] ?? '' ] ) && ! WooCommerceMail::is_rolled_back( $mail ) ) {
				self::insert( $mail );
			}
		}
	}

	/** Running out of memory here would lose a mail that the site could have sent. */
	private static function max_bytes(): int {
		$memory = wp_convert_hr_to_bytes( (string) ini_get( 'memory_limit' ) );
		$room   = $memory > 0 ? intdiv( $memory - memory_get_usage(), self::MEMORY_FACTOR ) : PHP_INT_MAX;
		return min( $room, Policy::current()['max_mail_bytes'] );
	}
}
