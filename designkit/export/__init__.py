"""A game for paper and for other tools."""
