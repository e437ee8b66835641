"""These tests run real vision models. `make test-models` runs them; `make test` does not collect them."""
