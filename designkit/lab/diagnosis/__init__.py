"""What is wrong with a game: the games that are played to find out, the tests of them, and the report."""
