"""Fixtures for both stores."""
