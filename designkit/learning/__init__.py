"""Training bots by self-play."""
