"""How well do bots, people and factions play?"""
