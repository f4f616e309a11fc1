"""Compare the real table with the game."""
