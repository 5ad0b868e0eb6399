"""Splitting a trial's eligibility text into criteria."""

from eligo.documents.splitting.splitter import split

__all__ = ["split"]

# Named in every result. Raise it with any change that splits some text differently.
SPLITTER_VERSION = "3"
