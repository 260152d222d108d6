"""Each network's live protocol: how to listen, and how to fetch what was missed."""
