"""Runs one shard of a laptime plan, and applies skip lists. Its interface is its options."""
