"""The explorer: a static site, or one file, that works offline."""
