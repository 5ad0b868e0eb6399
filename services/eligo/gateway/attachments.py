"""A streamed download, for the API and the pages alike."""

import re
from collections.abc import Iterator

from flask import Response
from werkzeug.utils import secure_filename

_EXTENSIONS = re.compile(r"(?:\.[a-z]{2,7})+(?= |$)", re.IGNORECASE)
_LONGEST_STEM = 80


def file_name(after: str, *what: str, extension: str) -> str:
    """Such as `NCT00000102-cohort-atlas.json`."""
    named = (_EXTENSIONS.sub("", after), *(word.removesuffix(extension) for word in what))
    parts = (secure_filename(part)[:_LONGEST_STEM].strip("-") for part in named)
    return f"{'-'.join(filter(None, parts))}.{extension}"


def attachment(chunks: Iterator[bytes], media_type: str, name: str) -> Response:
    """`name` must be plain ASCII without quotes, as those of `file_name` are."""
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
    }
    return Response(chunks, mimetype=media_type.partition(";")[0], headers=headers)
