"""The JSON API. Each module of routes has a `router`."""
