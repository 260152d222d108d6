"""From a response to its objects, lists of posts, article and links. No network, store or clock.

`page.Page` is the way in, and `results` is what it gives. Each folder is one reader, as are `frames` and
`empty`. They share the rest:

- the parsed response: `markup`, with `bare` and `nesting`;
- what an element is and where it stands: `elements`, `roles`, `regions` and `scope`;
- what a text says: `text`, `words`, `dates` and `filenames`.
"""
