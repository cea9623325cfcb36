"""The parts of the `sqlbayes` command that Python's interfaces do not need."""
