"""Where files come from, and their acceptance into the archive."""
