"""Keywords, subjects, concepts and trends, weighed against what the store has collected."""
