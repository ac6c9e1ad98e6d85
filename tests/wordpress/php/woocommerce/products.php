<?php
/** Products as posts, with their stock status in post meta. Only saving one fires the hook. */

class WC_Product {
	protected const TYPE = 'product';

	private $parent_id = 0;
	private $name      = '';
	private $stock     = 'instock';

	public function __construct( private $id = 0 ) {
		if ( $id ) {
			$this->parent_id = get_post( $id )->post_parent;
			$this->name      = get_post( $id )->post_title;
			$this->stock     = get_post_meta( $id, '_stock_status', true );
		}
	}

	public function get_id() {
		return $this->id;
	}

	public function get_status() {
		return get_post( $this->id )->post_status;
	}

	public function get_name() {
		return $this->name;
	}

	public function set_name( $name ) {
		$this->name = $name;
	}

	public function set_parent_id( $id ) {
		$this->parent_id = $id;
	}

	public function set_regular_price( $price ) {}

	public function get_stock_status() {
		return $this->stock;
	}

	public function set_stock_status( $status ) {
		$this->stock = $status;
	}

	public function save() {
		$this->id = $this->id ?: wp_insert_post(
			array( 'post_type' => static::TYPE, 'post_status' => 'publish', 'post_title' => $this->name, 'post_parent' => $this->parent_id )
		);
		if ( update_post_meta( $this->id, '_stock_status', $this->stock ) ) {
			$subject = $this->parent_id ? 'variation' : 'product';
			do_action( "woocommerce_{$subject}_set_stock_status", $this->id, $this->stock, $this );
		}
		return $this->id;
	}
}

class WC_Product_Simple extends WC_Product {}

class WC_Product_Variable extends WC_Product {}

class WC_Product_Variation extends WC_Product {
	protected const TYPE = 'product_variation';
}

function wc_get_product( $id ) {
	return in_array( get_post_type( $id ), array( 'product', 'product_variation' ), true ) ? new WC_Product( $id ) : false;
}
