"""Watches notice boards, news sites and pages, and says what is new or edited."""
