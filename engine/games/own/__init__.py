"""A game of the players' own, made from a rules file."""
