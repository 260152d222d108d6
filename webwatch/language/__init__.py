"""Morphemes, keywords, summaries, subjects and concepts. No network, store or clock."""
