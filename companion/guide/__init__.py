"""The set-up guide, which leads players on the tablet from a bare table to the first move."""
