"""Verdicts on a run, and two results side by side. Nothing here opens a database."""
