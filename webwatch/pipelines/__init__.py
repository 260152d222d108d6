"""What happens to a change: it is analysed, then stored."""
