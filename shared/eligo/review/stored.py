"""Corrections as JSON, in each format that a release has stored."""

from collections.abc import Mapping
from typing import Any

import msgspec

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.review.corrections import FORMAT_VERSION, Corrections
from eligo.review.first_format import FirstFormat
from eligo.review.reviewing import Review


def stored_review(original: Document, stored: Mapping[str, Any], *, author: str, at: float) -> Review:
    if (version := stored.get("format_version", 1)) > FORMAT_VERSION:
        raise InputError(f"The corrections have format {version}, and this Eligo reads up to {FORMAT_VERSION}.")
    if version == 1:
        return Review(original, msgspec.convert(stored, FirstFormat, str_keys=True).corrections(original, author, at))
    return Review(original, msgspec.convert(stored, Corrections))
