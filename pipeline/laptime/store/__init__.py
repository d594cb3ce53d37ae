"""From accepted files to a published warehouse: archive, build database and generations."""
