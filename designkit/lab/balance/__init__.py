"""What each card is worth, found by experiment, and what it should cost."""
