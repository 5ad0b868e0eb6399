"""Commands that find, name and learn categories."""
