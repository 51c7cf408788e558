"""Playing many games: the session, its workers, and runs kept in a file."""
