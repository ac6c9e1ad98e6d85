<?php
/**
 * One mail's way: into the outbox, or directly, and into the outbox if the host refuses it.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Capture;

use Mailqueue\DirectMail;
use Mailqueue\Incidents;
use Mailqueue\Policy;
use PHPMailer\PHPMailer\Exception;

final class Route {
	public bool $reached_mailer = false;

	public bool $is_stored = false;

	private readonly Burst $burst;

	private bool $is_in_burst;

	/**
	 * Null for a mail that the queue has nothing to do with.
	 *
	 * @param array $facts Its kind, and other fields of the webhook's mail.
	 */
	public static function of( array $facts ): ?self {
		$handling = Policy::handling( $facts['kind'] );
		return $handling && ! SiteMailer::is_blocked() ? new self( $facts, $handling ) : null;
	}

	private function __construct( private readonly array $facts, private readonly string $handling ) {
		// All kinds that queue their bursts share one count. Each other kind has its own, so that a
		// checkout's stock alerts do not make a burst of its confirmation.
		$this->burst       = Burst::of( Policy::BURSTS === $handling ? '' : $facts['kind'] );
		$this->is_in_burst = $this->burst->add();
	}

	public function should_queue(): bool {
		return Policy::QUEUE === $this->handling || ( Policy::BURSTS === $this->handling && $this->is_in_burst );
	}

	/**
	 * Does what the mailer's send() would.
	 *
	 * @throws \PHPMailer\PHPMailer\Exception That of the site's mailer, for a mail neither sent nor stored.
	 */
	public function deliver( Mailer $mailer ): bool {
		$this->reached_mailer = true;
		$this->is_in_burst    = $this->is_in_burst || Burst::is_to_many( $mailer );
		if ( $this->should_queue() && $this->store( $mailer ) ) {
			return true;
		}

		$attempt = new Attempt( $mailer->original );
		if ( $attempt->succeeded ) {
			if ( $this->should_queue() && $attempt->reached_transport && ! SiteMailer::is_known( $mailer->original ) ) {
				Incidents::record( 'bypassed' );
			}
			return true;
		}
		DirectMail::record( count( $attempt->delivered ) );
		if ( $attempt->was_refused() && $this->store( $mailer, $attempt->delivered, $mailer->original->getLastMessageID() ) ) {
			return true;
		}
		if ( $attempt->error ) {
			throw $attempt->error;
		}
		// A mailer may be set to throw nothing, and then wp_mail() announces a success.
		DirectMail::skip_this_one();
		if ( $attempt->reached_transport ) {
			DirectMail::record_failure( $mailer->original->ErrorInfo );
		}
		return false;
	}

	/** @param string[] $except The recipients who have the mail already. */
	private function store( Mailer $mailer, array $except = array(), string $message_id = '' ): bool {
		if ( ! SiteMailer::is_known( $mailer->original ) ) {
			return false;
		}
		try {
			$mail = $mailer->finish( $message_id );
		} catch ( Exception ) {
			// The site's mailer will fail in the same way, and report it as it always does.
			return false;
		}
		if ( ! $mail['sender'] ) {
			// The service takes no such mail, but the host may.
			return false;
		}
		$mail['recipients'] = array_values( array_diff( $mail['recipients'], $except ) );
		$is_in_burst        = $this->is_in_burst || Burst::is_by_staff( $this->facts['kind'] );

		$ids             = Storage::add( $mail + $this->facts + ( $is_in_burst ? array( 'burst' => true ) : array() ) );
		$this->is_stored = (bool) $ids;
		if ( $ids ) {
			DirectMail::skip_this_one();
		}
		if ( ! $is_in_burst ) {
			$this->burst->remember( $ids );
		}
		return $this->is_stored;
	}
}
