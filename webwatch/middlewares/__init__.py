"""What decides whether, when and how a request goes out."""
