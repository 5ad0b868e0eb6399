"""Telling a file's format from its content and its name."""

import re

import msgspec

from eligo.core.errors import InputError
from eligo.formats.options import InputFormat
from eligo.formats.refusals import refuse_unreadable
from eligo.formats.source import NOT_UTF8, PARQUET_SIGNATURE, SourceFile, is_binary

_BY_EXTENSION: dict[str, InputFormat] = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), "csv"),
    **dict.fromkeys((".conll", ".bio", ".iob", ".iob2"), "conll"),
    ".xml": "xml",
}
_JSON_LINES = (".jsonl", ".ndjson")
_SIGNATURES = {b"%PDF-": "pdf", PARQUET_SIGNATURE: "parquet"}
_JSON = re.compile(r'\s*(?:\[\s*)*(?:\{\s*["}]|\]\s*\Z)')
_XML = re.compile(r"\s*<(?:\?xml|!--|!DOCTYPE|clinical_stud|search_results|Trials_downloaded)")


def detect(source: SourceFile, start: bytes) -> str:
    """The key in `READERS` for a file that is not an archive, from its first bytes. Raises InputError if none fits."""
    refuse_unreadable(source.name, start)
    for signature, name in _SIGNATURES.items():
        if start.startswith(signature):
            return name
    options, extension = source.reading.options, source.path.suffix.lower()
    text = start.decode("utf-8-sig", errors="replace")
    # XML names its own encoding.
    if is_binary(start) and "xml" not in (extension[1:], options.input_format):
        raise InputError(f"{source.name}: is binary or UTF-16: {NOT_UTF8}")
    if options.input_format != "auto":
        return options.input_format
    if extension == ".ann":
        raise InputError(f"{source.name}: brat annotations need their .txt file. Give both, or their folder or zip.")
    if extension in (".zip", ".xlsx", ".docx", ".pdf", ".parquet"):
        raise InputError(f"{source.name}: is not a {extension[1:]} file, whatever its name says.")
    return _text_format(source, start, text)


def _text_format(source: SourceFile, start: bytes, text: str) -> str:
    extension, lines = source.path.suffix.lower(), text.splitlines()
    if _JSON.match(text) or extension in (".json", *_JSON_LINES):
        return _json_layout(source, [line for line in lines if line.strip()])
    if _XML.match(text):
        return "xml"
    from eligo.formats.annotations.conll import looks_like_conll
    from eligo.formats.registries.euctr import looks_like_euctr
    from eligo.formats.tables.trials import looks_like_table

    if extension != ".csv" and looks_like_conll(lines[:200]):
        return "conll"
    if extension in _BY_EXTENSION:
        return _BY_EXTENSION[extension]
    if looks_like_euctr(text):
        return "euctr"
    if looks_like_table(start, source.reading.options):
        return "csv"
    # JSONL whose first line is damaged.
    return "jsonl" if sum(bool(_JSON.match(line)) for line in lines[:10]) > 1 else "text"


def _is_whole_object(line: str) -> bool:
    try:
        return line.startswith("{") and bool(msgspec.json.decode(line, type=msgspec.Raw))
    except (msgspec.DecodeError, RecursionError):
        return False


def _json_layout(source: SourceFile, lines: list[str]) -> InputFormat:
    """JSONL is read line by line, so that a line with a bracket missing costs no other."""
    first = next((line.strip() for line in lines if line.lstrip().startswith(("{", "["))), None)
    if first is None:
        found = lines[0][:40] if lines else ""
        raise InputError(f"{source.name}: is not JSON: it starts with {found!r}. Rename it, or give --input-format.")
    # A whole object with no comma after it is a line of JSONL, whatever became of the line before.
    second, third = [*lines[1:3], "", ""][:2]
    if _is_whole_object(second) and not third.lstrip().startswith(("]", ",")):
        return "jsonl"
    # A value that is laid out over many lines leaves its first line open.
    if first.endswith(("{", "[", ",")) or (first.startswith("[") and not first.endswith("]")):
        return "json"
    return "jsonl" if source.path.suffix.lower() in _JSON_LINES or second.startswith("{") else "json"
