"""The demo: a real `serve` on throw-away data, between a pretend shop and two pretend hosts."""
