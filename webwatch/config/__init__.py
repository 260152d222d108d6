"""`webwatch.toml`: its keys, finding and checking it, editing it, and its secrets."""
