"""The rulebook's numbers, and the forms for the players' own."""
