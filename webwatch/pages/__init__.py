"""From a response to its objects, lists of posts, article and links. No network, store or clock."""
