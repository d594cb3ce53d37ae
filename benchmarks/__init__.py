"""Each benchmark measures laptime beside a peer, in the same run. See `docs/benchmarks.md`."""
