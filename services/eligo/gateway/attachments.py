"""A streamed download, for the API and the pages alike."""

from collections.abc import Iterator

from flask import Response


def attachment(chunks: Iterator[bytes], media_type: str, name: str) -> Response:
    """`name` must be plain ASCII, without quotes."""
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
    }
    return Response(chunks, mimetype=media_type.partition(";")[0], headers=headers)
