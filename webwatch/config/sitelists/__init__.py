"""Lists of sites kept elsewhere: plain lines, CSV, OPML and urlwatch's jobs."""
