"""Where a click leads. `links` is the way in; the rest works out a handler's request from its source."""
