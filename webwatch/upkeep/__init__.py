"""Looking after a store: export and import, pruning, and sharding."""
