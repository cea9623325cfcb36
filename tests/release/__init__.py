"""What the releases stored and returned, which later versions are held to. The second has its own folder."""
