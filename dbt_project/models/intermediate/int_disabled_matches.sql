{{ match_entries(ref('disabled_tests')) }}
