"""What one run measured, and what failed in it."""
