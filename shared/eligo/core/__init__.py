"""What every other package stands on: errors, settings, limits, logs and the cache."""
