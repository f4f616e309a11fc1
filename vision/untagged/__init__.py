"""Find miniatures that have no tag, by comparing a picture with one of the empty table."""
