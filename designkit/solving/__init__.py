"""Best play in a game that is small enough to list."""
