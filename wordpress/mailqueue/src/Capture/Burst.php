<?php
/**
 * Tells a mail that somebody may be waiting for from one of many.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Capture;

use Mailqueue\Outbox;
use PHPMailer\PHPMailer\PHPMailer;

final class Burst {
	/** Somebody may be waiting for the first few. */
	private const AFTER_MAILS = 3;

	private const AFTER_RECIPIENTS = 20;

	/** Staff's mail is counted across requests for this long. */
	private const STAFF_SECONDS = 5 * MINUTE_IN_SECONDS;

	private int $mails = 0;

	/** @var string[] The ids of the mails that were stored before they proved to be a burst. */
	private array $early = array();

	/** The count that this request keeps under a name. */
	public static function of( string $name ): self {
		static $all            = array();
		return $all[ $name ] ??= new self();
	}

	/** Counts a mail, and returns whether that makes a burst. */
	public function add(): bool {
		if ( ++$this->mails <= self::AFTER_MAILS ) {
			return false;
		}
		Outbox::flag( array_splice( $this->early, 0 ), 'burst' );
		return true;
	}

	/** If a burst follows these stored mails, they are marked as part of it. */
	public function remember( array $ids ): void {
		array_push( $this->early, ...$ids );
	}

	/** A newsletter may be one mail with its readers in Bcc, and the host counts each of them. */
	public static function is_to_many( PHPMailer $mailer ): bool {
		return count( $mailer->getAllRecipientAddresses() ) > self::AFTER_RECIPIENTS;
	}

	/** Staff, and programs that log in as staff, often make a bulk of one request for each order. */
	public static function is_by_staff( string $kind ): bool {
		$is_buying = did_action( 'woocommerce_checkout_order_processed' ) || did_action( 'woocommerce_store_api_checkout_order_processed' );
		// To ask for the user any earlier would settle who it is before all ways of logging in are loaded.
		$is_staff = did_action( 'set_current_user' ) && current_user_can( 'edit_posts' );
		return $is_staff && ! $is_buying && Outbox::has_recent( $kind, self::AFTER_MAILS, self::STAFF_SECONDS );
	}
}
