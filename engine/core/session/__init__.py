"""Play a game: the step, re-rolls, the save file and simulation."""
