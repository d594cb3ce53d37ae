"""What the gates need from the marts: main's summary, and stored runs."""
