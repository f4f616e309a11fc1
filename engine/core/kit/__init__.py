"""The parts that skirmish games share."""
