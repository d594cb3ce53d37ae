"""Measuring commits afresh: an A/B of two, and a search for the one that changed something."""
