"""Attacks: a judged shot, what follows from a game's weapons, and ready-made parts for a simple game."""
