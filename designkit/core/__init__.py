"""What a game is made of: rules, a state, a dealer and an outcome."""
