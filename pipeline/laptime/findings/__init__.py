"""Acting on findings: listing, health, history and triage."""
