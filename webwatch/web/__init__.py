"""The web page, the API, the feeds and the metrics that `webwatch serve` offers."""
