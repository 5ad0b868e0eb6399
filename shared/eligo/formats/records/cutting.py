"""Cutting a JSON file of any size into records, each with its line.

A streaming parser gives no line numbers, holds a string of any length, and cannot go on after a bad record.
So the file is cut at its brackets here, and each record is parsed by itself.
"""

import re
from collections.abc import Generator, Iterator
from itertools import accumulate
from typing import NoReturn, TextIO

from eligo.core.errors import InputError
from eligo.formats.names import find_columns, trial_columns
from eligo.formats.source import SourceFile, record_too_long, too_deep

# The keys under which a reply of the registry's API, or a request to Eligo's, lists its records.
LIST_KEYS = ("studies", "documents")
MOST_KEYS = 10_000
TOO_MANY_KEYS = f"an object with over {MOST_KEYS:,} keys is no trial. Give a list of trials."

_TRIAL_KEYS = frozenset(("protocolSection", "ctNumber", "isrctn", "tokens"))
_CHUNK = 2**16
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+'
_WHOLE_STRING = re.compile(_STRING + '"?', re.DOTALL)
_TOKEN = re.compile(rf'(?P<open>[\[{{])|(?P<close>[\]}}])|{_STRING}(?:(?P<string>")|(?P<cut>))', re.DOTALL)
_SCALAR = re.compile(r'[^\s,\[\]{}"]*')
_SPACE = re.compile(r"\s*")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_STEPS = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))


def is_deeper(record: str, limit: int) -> bool:
    if record.count("[") + record.count("{") <= limit:
        return False
    brackets = _WHOLE_STRING.sub("", record).encode().translate(None, _NOT_BRACKETS)
    return max(accumulate(map(_STEPS.__getitem__, brackets)), default=0) > limit


class JsonCutter:
    """Yields each item of an array or of a listing object, and any other value whole. Values may follow each other."""

    def __init__(self, text: TextIO, source: SourceFile, line: int = 1) -> None:
        self._text = text
        self._source = source
        self._buffer = ""
        self._position = 0
        self._line = line

    def __iter__(self) -> Iterator[tuple[int, str]]:
        while first := self._peek():
            if first == "[":
                yield from self._items()
            elif first == "{":
                yield from self._object()
            elif first == ",":
                self._take(1)
            else:
                self._unexpected("an object or an array")

    def _items(self) -> Iterator[tuple[int, str]]:
        self._take(1)
        while self._peek() != "]":
            yield self._line, self._value()
            self._pass_comma("]")
        self._take(1)

    def _object(self) -> Iterator[tuple[int, str]]:
        """A trial may have `documents` of its own, so a list's first items wait until the object's keys are known."""
        line, members = self._line, list[tuple[str, str]]()
        waiting: list[tuple[int, str]] = []
        try:
            is_listing = yield from self._members(members, waiting)
        except InputError:
            if not self._is_trial(members):
                yield from waiting
            raise
        if is_listing and not self._is_trial(members):
            yield from waiting
        else:
            yield line, "{" + ",".join(f"{key}:{value}" for key, value in members) + "}"

    def _is_trial(self, members: list[tuple[str, str]]) -> bool:
        keys = [key[1:-1] for key, _ in members]
        named = find_columns(keys, trial_columns(self._source.reading.options))
        return not (_TRIAL_KEYS.isdisjoint(keys) and named.keys().isdisjoint(("text", "inclusion", "exclusion")))

    def _members(
        self, members: list[tuple[str, str]], waiting: list[tuple[int, str]]
    ) -> Generator[tuple[int, str], None, bool]:
        size, listing = 0, False
        self._take(1)
        while self._peek() != "}":
            if self._peek() != '"':
                self._unexpected("a key in double quotes")
            key = self._value()
            if self._peek() != ":":
                self._unexpected("a colon")
            self._take(1)
            if self._peek() == "[" and key[1:-1] in LIST_KEYS:
                listing = True
                yield from self._overflow(waiting, is_wanted=not self._is_trial(members))
            else:
                members.append((key, self._value()))
                size += len(key) + len(members[-1][1])
                self._check_size(size)
                if len(members) > MOST_KEYS:
                    self._fail(TOO_MANY_KEYS)
            self._pass_comma("}")
        self._take(1)
        return listing

    def _overflow(self, waiting: list[tuple[int, str]], *, is_wanted: bool) -> Iterator[tuple[int, str]]:
        size = sum(len(item) for _, item in waiting)
        for item in self._items():
            if is_wanted:
                waiting.append(item)
                size += len(item[1])
            if size > _CHUNK:
                yield from waiting
                waiting.clear()

    def _pass_comma(self, closing: str) -> None:
        if self._peek() == ",":
            self._take(1)
        elif self._peek() != closing:
            self._unexpected(f"a comma or {closing}")

    def _value(self) -> str:
        if self._peek() not in ("[", "{", '"'):
            return self._scalar()
        depth = scanned = 0
        while True:
            for token in _TOKEN.finditer(self._buffer, self._position + scanned):
                if token.lastgroup == "cut":
                    break
                scanned = token.end() - self._position
                depth += (token.lastgroup == "open") - (token.lastgroup == "close")
                if depth == 0:
                    return self._take(scanned)
                if depth > 100 * self._source.limits.nesting:
                    # Lesser depths are refused record by record, which lets the rest of the file be read.
                    self._fail(too_deep(self._source.limits))
            if not self._fill():
                self._fail("the file ends inside this record: it was cut short, or a quote or bracket is missing.")

    def _scalar(self) -> str:
        while self._run(_SCALAR) == len(self._buffer) - self._position and self._fill():
            pass
        return self._take(self._run(_SCALAR)) or self._unexpected("a value")

    def _run(self, pattern: re.Pattern[str]) -> int:
        match = pattern.match(self._buffer, self._position)
        return match.end() - self._position if match else 0

    def _peek(self) -> str:
        """The next character that is not white space, or nothing at the end of the file."""
        while True:
            self._take(self._run(_SPACE))
            if self._position < len(self._buffer) or not self._fill():
                return self._buffer[self._position : self._position + 1]

    def _take(self, length: int) -> str:
        taken = self._buffer[self._position : self._position + length]
        self._position += length
        self._line += taken.count("\n")
        return taken

    def _fill(self) -> bool:
        held = self._buffer[self._position :]
        self._check_size(len(held))
        # Doubling keeps the cost of scanning a long record again linear.
        more = self._text.read(min(max(_CHUNK, len(held)), self._source.limits.record_characters + 1 - len(held)))
        self._buffer, self._position = held + more, 0
        return bool(more)

    def _check_size(self, size: int) -> None:
        if size > self._source.limits.record_characters:
            self._fail(record_too_long(self._source.limits))

    def _unexpected(self, expected: str) -> NoReturn:
        if not self._peek():
            self._fail(f"the file ends where JSON needs {expected}: it was cut short.")
        found = self._buffer[self._position : self._position + 20].partition("\n")[0]
        self._fail(f"not valid JSON: expected {expected}, found {found!r}.")

    def _fail(self, problem: str) -> NoReturn:
        raise InputError(f"{self._source.place(self._line)}: {problem}")
