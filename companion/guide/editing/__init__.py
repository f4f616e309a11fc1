"""The edits that players make to a set-up."""
