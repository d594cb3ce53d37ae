"""What is new since the last run, and telling people of it."""
