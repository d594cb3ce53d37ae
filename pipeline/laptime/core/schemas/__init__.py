"""The raw tables. Each field is defined once, for validation, DDL and documentation."""

from laptime.core.schemas.model import LINE, Table
from laptime.core.schemas.tables import (
    DISABLED_TESTS,
    FAULTS,
    KERNEL_TIMINGS,
    MEASUREMENTS,
    OPERATORS,
    PROVENANCE,
    SLOW_TESTS,
    SWEEP_MEASUREMENTS,
    SWEEP_RESULTS,
    TABLES,
    TEST_CASES,
    TEST_DURATIONS,
    TEST_TIMES,
)

__all__ = [
    "DISABLED_TESTS",
    "FAULTS",
    "KERNEL_TIMINGS",
    "LINE",
    "MEASUREMENTS",
    "OPERATORS",
    "PROVENANCE",
    "SLOW_TESTS",
    "SWEEP_MEASUREMENTS",
    "SWEEP_RESULTS",
    "TABLES",
    "TEST_CASES",
    "TEST_DURATIONS",
    "TEST_TIMES",
    "Table",
]
