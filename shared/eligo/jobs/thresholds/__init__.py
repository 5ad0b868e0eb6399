"""The thresholds job."""
