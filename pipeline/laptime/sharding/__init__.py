"""Shard plans: from weights to pieces, and from pieces to shards."""
