"""The battle report: one page that tells a game, to share."""
