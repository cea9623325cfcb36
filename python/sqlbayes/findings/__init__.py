"""What a run's results mean for people: which figures can be trusted, and what is worth a warning."""
