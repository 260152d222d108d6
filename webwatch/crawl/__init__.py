"""One crawl: fetching for a site, checking its pages, and committing what was found."""
