"""Across trials: the limits that they set, the things that they bar, and a draft among its peers."""
