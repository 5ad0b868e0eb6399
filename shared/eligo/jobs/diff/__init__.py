"""The diff job."""
