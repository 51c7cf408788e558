"""Playing a game: one position at a time with its history, or straight through for a run."""
