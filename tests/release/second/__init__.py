"""What the second release (commit 18e6838) stored and returned. Its fixtures are in fixtures/second."""
