"""Move graphs and exact answers, for any game."""
