"""Making a problem report: what goes into it, what is kept out, and where it comes from."""
