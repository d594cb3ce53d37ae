"""Benchmark sweeps: what to run where, and gathering the results. `worker` does the measuring."""
