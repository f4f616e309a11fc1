"""What the page shows of this game."""
