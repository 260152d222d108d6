"""Storage: one small protocol, on SQLite or MongoDB."""
