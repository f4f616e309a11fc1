"""The guide: from a bare table to the first move, on the tablet."""
