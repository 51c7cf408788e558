"""Candyland with rulers: a hand of cards, and a battle for each domain along the path."""
