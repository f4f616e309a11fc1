"""Build what each seat sees."""
