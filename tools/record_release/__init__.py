"""Records what a release stores and offers, for tests/promises to hold later code to."""
