"""The process that stays on: it launches crawls, delivers alerts and follows the configuration."""
