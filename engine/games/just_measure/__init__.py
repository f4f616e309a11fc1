"""Just measure: distances, sight and templates for any miniatures game, with no rulebook."""
