"""Finding the lists of posts on a page, with no selectors."""
