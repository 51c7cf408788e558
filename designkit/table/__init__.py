"""A table with no screen: seats, who may do what, bots' turns, and a frame for each viewer."""
