"""Feeds, sitemaps, JSON, text and files, each rewritten as a small HTML page."""
