"""Alerts: rules fill a stored outbox, and Apprise empties it."""
