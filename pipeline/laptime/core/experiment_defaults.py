"""The defaults that `laptime ab`, `laptime bisect` and the sensor share."""

# Small enough that a 5% step is far outside it, and large enough to be shown on a shared machine.
MARGIN_PERCENT = 3.0
# Enough to decide a 5% step among a hundred benchmarks whose runs vary by 5%.
MAX_PAIRS = 200
TIMEOUT_S = 600.0
SETUP_TIMEOUT_S = 3600.0
