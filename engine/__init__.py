"""The referee: geometry, what all games share, and each game."""
