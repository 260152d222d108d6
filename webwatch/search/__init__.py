"""The timeline-keyword (TK) index and the query language."""
