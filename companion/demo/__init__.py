"""What stands in for people in the demo: a hand, and a player."""
