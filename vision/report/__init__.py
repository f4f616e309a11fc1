"""Problem reports: keeping the last pictures, the zip that holds them, and reading them again."""
