"""Load a position file, fit it to a table, and add the players' own profiles."""
