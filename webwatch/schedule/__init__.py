"""What is due, when next, and who may crawl it."""
