"""What all games share: figures, dice, the step, the log, undo, saves."""
