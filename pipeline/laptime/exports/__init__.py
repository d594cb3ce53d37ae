"""Files for other tools, made from the published warehouse."""
