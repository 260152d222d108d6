"""What the command line and the web page both show: diffs, CSV, muted edits and health."""
