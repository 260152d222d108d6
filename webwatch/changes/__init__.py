"""From a baseline and an observation to an outcome. No network, store or clock."""
