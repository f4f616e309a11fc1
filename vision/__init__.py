"""Turn camera frames into the positions of tags. Nothing here knows about games."""
