"""What a click handler would request, worked out from its source."""
