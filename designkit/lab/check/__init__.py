"""Whether a game's code does what its rules say."""
