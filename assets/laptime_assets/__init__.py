"""The Dagster code location. Its assets are thin: the work is in `laptime`."""
