"""Playing many games: the worker pool, a run's records, and runs kept in a file."""
