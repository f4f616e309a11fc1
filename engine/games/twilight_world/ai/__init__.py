"""The enemy, and the automatic player."""
