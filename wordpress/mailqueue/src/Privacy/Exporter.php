<?php
/**
 * Adds what the outbox and the service hold about a person to WordPress's personal-data export.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Privacy;

use Mailqueue\Client;
use Mailqueue\Failure;
use Mailqueue\Kinds;
use Mailqueue\Wording;

final class Exporter {
	public static function register(): void {
		add_filter( 'wp_privacy_personal_data_exporters', self::add( ... ) );
	}

	private static function add( mixed $exporters ): array {
		return (array) $exporters + array(
			'mailqueue' => array(
				'exporter_friendly_name' => __( 'Mail queue', 'mailqueue' ),
				'callback'               => self::export( ... ),
			),
		);
	}

	/** An error stops the export, which is better than one that is silently incomplete. */
	private static function export( string $address ): array|\WP_Error {
		try {
			$person = Client::is_ready() ? Client::post( Client::EXPORT, (string) wp_json_encode( compact( 'address' ) ) )['person'] : null;
		} catch ( Failure $failure ) {
			/* translators: %s: an error message */
			return new \WP_Error( 'mailqueue', esc_html( sprintf( __( 'The mail queue service did not answer (%s). Try the export again once it does.', 'mailqueue' ), $failure->getMessage() ) ) );
		}

		$mails = array_column( $person['mails'] ?? array(), null, 'id' ) + self::in_outbox( $address );
		$items = array_map( self::mail( ... ), $mails );
		foreach ( $person['log'] ?? array() as $number => $line ) {
			$items[ "log-$number" ] = array(
				__( 'Created', 'mailqueue' ) => Wording::time( strtotime( $line['at'] ) ),
				__( 'Log', 'mailqueue' )     => trim( "{$line['text']} {$line['reply']}" ),
			);
		}
		if ( $person['skipped_until'] ?? null ) {
			$items['skipped'] = array( __( 'Address taken as non-existent until', 'mailqueue' ) => Wording::time( strtotime( $person['skipped_until'] ) ) );
		}
		return array(
			'data' => array_map( self::item( ... ), array_keys( $items ), $items ),
			'done' => true,
		);
	}

	/** @return array<string, array> Mails by their ids, with the fields that the service would give. */
	private static function in_outbox( string $address ): array {
		$mails = array();
		foreach ( Mentions::of( $address ) as $mail ) {
			$header      = (array) iconv_mime_decode_headers( strstr( Mentions::message( $mail ), "\r\n\r\n", true ), ICONV_MIME_DECODE_CONTINUE_ON_ERROR, 'UTF-8' );
			$is_customer = 0 === strcasecmp( $mail['customer']['email'] ?? '', $address );

			$mails[ $mail['id'] ] = $mail + array(
				'subject'       => implode( ' ', (array) ( $header['Subject'] ?? '' ) ),
				'customer_name' => $is_customer ? $mail['customer']['name'] ?? '' : '',
				'queued_at'     => $mail['created_at'] ?? null,
				'state'         => 'pending',
			);
		}
		return $mails;
	}

	private static function mail( array $mail ): array {
		return array(
			__( 'Mail', 'mailqueue' )     => Kinds::title( $mail['kind'] ),
			__( 'Subject', 'mailqueue' )  => $mail['subject'],
			__( 'Order', 'mailqueue' )    => $mail['order_id'] ?? '',
			__( 'Customer', 'mailqueue' ) => $mail['customer_name'],
			__( 'Created', 'mailqueue' )  => $mail['queued_at'] ? Wording::time( strtotime( $mail['queued_at'] ) ) : '',
			__( 'State', 'mailqueue' )    => match ( $mail['state'] ) {
				'sent' => __( 'Sent', 'mailqueue' ),
				'failed' => __( 'Failed', 'mailqueue' ),
				'cancelled' => __( 'Cancelled', 'mailqueue' ),
				default => __( 'Waiting', 'mailqueue' ),
			},
			__( 'Cause', 'mailqueue' )    => $mail['reply'] ?? '',
			__( 'Content', 'mailqueue' )  => $mail['text'] ?? '',
		);
	}

	/** WordPress takes the values for HTML. */
	private static function item( string $id, array $fields ): array {
		$fields = array_filter( $fields );
		return array(
			'group_id'    => 'mailqueue',
			'group_label' => __( 'Mail queue', 'mailqueue' ),
			'item_id'     => "mailqueue-$id",
			'data'        => array_map( static fn( string $name, mixed $value ) => compact( 'name' ) + array( 'value' => esc_html( (string) $value ) ), array_keys( $fields ), $fields ),
		);
	}
}
