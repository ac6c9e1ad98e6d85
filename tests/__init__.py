"""The tests. `make test` runs them on each database."""
