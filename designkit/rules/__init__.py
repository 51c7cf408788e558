"""What a game is made of: rules, a state, a dealer, secrets and an outcome."""
