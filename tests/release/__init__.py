"""What version 0.1.0 stored and returned, which every later version is held to."""
