<?php
/**
 * A stand-in for the site's mailer, for the length of one wp_mail() call.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

use PHPMailer\PHPMailer\PHPMailer;

/** WordPress loads PHPMailer on demand, so this class may be named only once a mailer exists. */
final class Mailer extends PHPMailer {
	public function __construct( private readonly PHPMailer $original, private readonly \Closure $deliver ) {
		self::copy( $original, $this );
	}

	public function send(): bool {
		// First, since whoever listens for this mail's result may send another.
		$this->step_aside();
		return ( $this->deliver )( $this );
	}

	/** Lets the site's mailer send, with what SMTP plugins have set on the stand-in meanwhile. */
	public function send_as_usual(): bool {
		self::copy( $this, $this->original );
		return (bool) $this->original->send();
	}

	/**
	 * The envelope and the bytes that an SMTP server would have received.
	 *
	 * @return array{sender: string, recipients: string[], mime: string}
	 * @throws \PHPMailer\PHPMailer\Exception Where the message cannot be built.
	 */
	public function finish(): array {
		$copy             = clone $this;
		$copy->exceptions = true;
		// Built for mail(), the message would show its Bcc.
		$copy->isSMTP();
		$copy->preSend();
		return array(
			'sender'     => $copy->Sender ?: $copy->From,
			// Only now do they include addresses at international domains.
			'recipients' => array_column( array( ...$copy->to, ...$copy->cc, ...$copy->bcc ), 0 ),
			// What PHPMailer's SMTP client does to a message on its way out.
			'mime'       => self::fold( $copy->MIMEHeader ) . self::normalizeBreaks( "\r\n\r\n{$copy->MIMEBody}", self::CRLF ) . self::CRLF,
		);
	}

	/**
	 * Sends a message that is already finished through the site's transport.
	 *
	 * @throws \PHPMailer\PHPMailer\Exception Where it cannot be sent.
	 */
	public function send_finished( string $header, string $body ): bool {
		self::setLE( self::CRLF );
		$this->exceptions = true;
		$this->MIMEHeader = $header;
		$this->MIMEBody   = $body;
		return $this->postSend();
	}

	public function step_aside(): void {
		if ( ( $GLOBALS['phpmailer'] ?? null ) === $this ) {
			$GLOBALS['phpmailer'] = $this->original; // phpcs:ignore WordPress.WP.GlobalVariablesOverride
		}
	}

	private static function fold( string $header ): string {
		$lines = explode( self::CRLF, self::normalizeBreaks( rtrim( $header ), self::CRLF ) );
		return implode( self::CRLF, array_map( static fn( $line ) => wordwrap( $line, self::MAX_LINE_LENGTH - 1, "\r\n\t" ), $lines ) );
	}

	/** The connection is left out: a stand-in's destructor would close it. */
	private static function copy( PHPMailer $from, PHPMailer $to ): void {
		$state = array_intersect_key( get_object_vars( $from ), get_class_vars( PHPMailer::class ) );
		unset( $state['smtp'] );
		foreach ( $state as $name => $value ) {
			$to->$name = $value;
		}
	}
}
