"""The one way from a test report's cases to rows. A reader only says what its format means."""
