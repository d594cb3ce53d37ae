"""Runs one shard of a laptime plan, applies skip lists and the quarantine, and labels reports.

Its interface is its options.
"""
