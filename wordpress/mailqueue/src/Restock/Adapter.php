<?php
/**
 * What the hand-over needs to know of one back-in-stock notifier.
 *
 * @package Mailqueue
 */

declare( strict_types = 1 );

namespace Mailqueue\Restock;

interface Adapter {
	/** Lower-case and lasting: staff's switch and waiting events hang on it. */
	public function id(): string;

	public function title(): string;

	/** The id of the WC_Email in which the notifier announces a restock. */
	public function kind(): string;

	/** @return string[] The notifier acts on a move to any of these stock statuses. */
	public function moves(): array;

	public function active(): bool;

	/** Why a hand-over is unsafe just now, and what staff can do. Empty if it is safe. */
	public function decline(): string;

	/** Tells the notifier as saving the product would, and leaves nothing for the request's end. */
	public function deliver( \WC_Product $product ): void;
}
