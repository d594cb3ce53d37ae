"""Turning the built marts into the file that readers open."""
