"""Social posts, from files and from live streams."""
