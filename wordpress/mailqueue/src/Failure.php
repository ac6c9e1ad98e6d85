<?php
/**
 * A request that the service did not answer as it should.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue;

final class Failure extends \RuntimeException {
	/**
	 * @param string $warning The code of the warning that staff see.
	 * @param string $detail  What was answered, or why nothing was.
	 * @param int    $status  The HTTP status, or 0 where there was no answer.
	 */
	public function __construct( public readonly string $warning, string $detail, public readonly int $status = 0 ) {
		parent::__construct( $detail );
	}
}
