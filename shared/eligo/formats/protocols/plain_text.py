"""A text file is one trial, named after the file."""

from collections.abc import Iterator

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.formats.names import NCT_ID
from eligo.formats.source import BOM, Record, Source, whole_text


def read_text(source: Source) -> Iterator[Record]:
    text = whole_text(source.stream, source.name, source.limits).removeprefix(BOM)
    rest, ids = NCT_ID.subn("", text)
    if ids and not any(map(str.isalnum, rest)) and source.reading.options.input_format == "auto":
        raise InputError(
            f"{source.name}: lists NCT ids, not criteria. "
            "To fetch those trials, give the ids as arguments: eligo annotate NCT00000102 NCT00000104"
        )
    warnings = () if text.strip() else (f"{source.name}: the file is empty.",)
    yield source.name, Document(id=source.path.stem or "text", text=text, warnings=warnings)
