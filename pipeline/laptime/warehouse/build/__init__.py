"""Running dbt on the raw tables."""
