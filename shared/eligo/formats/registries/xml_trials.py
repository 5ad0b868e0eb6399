"""The registries' XML: ClinicalTrials.gov's legacy `clinical_study` and the others' `trial`, any number in a file."""

from collections.abc import Iterator
from typing import NoReturn
from xml.parsers import expat

from eligo.core.errors import InputError
from eligo.formats.registries.named_fields import document_of
from eligo.formats.source import Record, SourceFile, failure, record_too_long, too_deep

# For the element that holds a trial, the path within it to each field, in lower case. The id comes first.
_LAYOUTS: dict[str, dict[tuple[str, ...], str]] = {
    "clinical_study": {
        ("id_info", "nct_id"): "id",
        ("eligibility", "criteria"): "text",
        ("eligibility", "minimum_age"): "minimum_age",
        ("eligibility", "maximum_age"): "maximum_age",
        ("eligibility", "gender"): "sex",
        ("eligibility", "sex"): "sex",
        ("eligibility", "healthy_volunteers"): "healthy_volunteers",
    },
    "trial": {
        ("trialid",): "id",
        ("inclusion_criteria",): "inclusion",
        ("exclusion_criteria",): "exclusion",
        ("inclusion_agemin",): "minimum_age",
        ("inclusion_agemax",): "maximum_age",
        ("inclusion_gender",): "sex",
        # As the registries send it to ICTRP, and many offer it for download.
        ("main", "trial_id"): "id",
        ("criteria", "inclusion_criteria"): "inclusion",
        ("criteria", "exclusion_criteria"): "exclusion",
        ("criteria", "agemin"): "minimum_age",
        ("criteria", "agemax"): "maximum_age",
        ("criteria", "gender"): "sex",
    },
}


def read_xml(source: SourceFile) -> Iterator[Record]:
    studies = _Studies(source)
    source.stream.seek(0)
    while True:
        chunk = source.stream.read(2**20)
        studies.feed(chunk)
        yield from studies.found
        studies.found.clear()
        if studies.fault:
            raise studies.fault
        if not chunk:
            break
    if not studies.count:
        raise InputError(
            f"{source.name}: this XML (<{studies.root}>) holds no ClinicalTrials.gov <clinical_study> or ICTRP <Trial>."
        )


class _Studies:
    """Collects the wanted fields while expat parses, and builds no tree."""

    def __init__(self, source: SourceFile) -> None:
        self.found: list[Record] = []
        self.fault: InputError | None = None
        self.count = 0
        self.root = ""
        self._source = source
        self._open: list[str] = []
        # The depth and place of the study being read.
        self._study: tuple[int, str] | None = None
        self._fields: dict[tuple[str, ...], str] = {}
        self._pieces: dict[str, list[str]] = {}
        self._unfinished_bytes = 0
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._characters
        self._parser.EntityDeclHandler = self._refuse_entity
        self._parser.SkippedEntityHandler = self._refuse_entity

    def feed(self, chunk: bytes) -> None:
        """Parse on. A fault is kept, not raised, as the studies before it are good."""
        self._unfinished_bytes += len(chunk)
        try:
            self._parser.Parse(chunk, not chunk)
            if self._unfinished_bytes > self._source.limits.record_characters:
                self._fail(record_too_long(self._source.limits, "study"))
        except expat.ExpatError as error:
            problem = expat.ErrorString(error.code) if chunk else "the file was cut short"
            self.fault = InputError(f"{self._source.place(error.lineno)}: not valid XML: {problem}.")
        except (LookupError, ValueError) as error:
            self.fault = InputError(f"{self._source.name}: cannot be read ({error}). Save it as UTF-8.")
        except InputError as error:
            self.fault = error

    def _start(self, name: str, _attributes: object) -> None:
        self._open.append(name.rpartition(":")[2].lower())
        self.root = self.root or name[:60]
        if len(self._open) > self._source.limits.nesting:
            self._fail(too_deep(self._source.limits))
        if self._open[-1] in _LAYOUTS and not self._study:
            self._fields = _LAYOUTS[self._open[-1]]
            self._study = len(self._open), self._source.place(self._parser.CurrentLineNumber)
        elif self._open[-1] == "textblock" and self._field() == "text":
            self._pieces.setdefault("textblock", [])

    def _field(self) -> str | None:
        within = self._open[self._study[0] :] if self._study else []
        return self._fields.get(tuple(within[:2])) or self._fields.get(tuple(within[:1]))

    def _characters(self, text: str) -> None:
        if field := self._field():
            in_block = field == "text" and "textblock" in self._open
            self._pieces.setdefault("textblock" if in_block else field, []).append(text)

    def _end(self, _name: str) -> None:
        if self._study and self._study[0] == len(self._open):
            self.found.append(self._finished(self._study[1]))
            self.count += 1
            self._study, self._pieces, self._unfinished_bytes = None, {}, 0
        self._open.pop()

    def _finished(self, place: str) -> Record:
        fields = {field: "".join(pieces) for field, pieces in self._pieces.items()}
        id, around = fields.pop("id", ""), fields.pop("text", "")
        text = fields.pop("textblock", around)
        if not id.strip():
            return failure(place, f"the study has no <{next(iter(self._fields))[-1]}>.", text=text)
        return place, document_of(id.strip(), {**fields, "text": text}, place)

    def _refuse_entity(self, name: str, *_details: object) -> None:
        self._fail(f"the XML has an entity of its own ({name[:40]}), and those are never expanded.")

    def _fail(self, problem: str) -> NoReturn:
        raise InputError(f"{self._source.place(self._parser.CurrentLineNumber)}: {problem}")
