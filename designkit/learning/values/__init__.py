"""Learning what positions are worth."""
