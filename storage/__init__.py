"""The one forgiving reader and safe writer of our files."""
