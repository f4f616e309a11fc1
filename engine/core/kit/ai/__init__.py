"""The shared parts of an automatic enemy."""
