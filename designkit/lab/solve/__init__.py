"""What best play is, and how far a bot is from it."""
