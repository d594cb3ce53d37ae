"""From the archive and the settings into the raw tables."""
