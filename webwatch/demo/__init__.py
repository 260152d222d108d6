"""A made-up institute's notice board and newsroom, served on loopback for `webwatch demo`."""
