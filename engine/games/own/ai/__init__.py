"""The enemy, its spawns and the automatic player."""
