"""The recipe's labelled forms, as examples. docs/reader.md says where each kind comes from."""

import gzip
import json
import random
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from eligo.api import annotate
from eligo.core.errors import InputError
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.splitting import split
from eligo.formats.reading import read_path
from eligo.meaning.families import families_of
from eligo.meaning.forms.parsing import parse_label
from eligo.meaning.passage import read_passage
from eligo.meaning.vocabulary.cues import CUES
from eligo.meaning.words import Words
from eligo.tagger.training.form_examples import FormExample, placed_entities

HERE = Path(__file__).parent
DEV_ONE_IN = 9
# How many short registry lines with each kind of cue teach what is negated, planned or another person's.
CUE_QUOTAS = {
    "relative": 250, "partner": 200, "donor": 150, "caregiver": 120, "child": 60, "plan": 200, "absent": 200,
    "negative": 200, "without": 200, "optional": 100, "other_than": 100, "ban": 100, "non": 80, "unable": 80,
    "stop": 60,
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Row:
    """A criterion with its nested items. `id` is its trial's, a colon and its number."""

    id: str
    section: str
    text: str
    form: str | None = None

    @property
    def trial(self) -> str:
        return self.id.partition(":")[0]

    @property
    def document(self) -> str:
        return f"{self.section.capitalize()} Criteria:\n\n* {self.text}"


def _lines(path: Path) -> Iterator[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def read_rows(path: Path) -> list[Row]:
    return [Row(**row) for row in _lines(path) if row["form"] != "skip"]


def registry_texts(data: Path) -> dict[str, str]:
    return {
        row["id"]: row["text"] for name in ("trials", "recent") for row in _lines(data / f"registry/{name}.jsonl.gz")
    }


def labelled_rows(data: Path, texts: Mapping[str, str]) -> list[Row]:
    """The project's own labels are kept without the registry's text: they say where it stands."""
    return read_rows(data / "logic/train.jsonl") + [
        Row(row["id"], row["section"], texts[row["id"].partition(":")[0]][row["start"] : row["end"]], row["form"])
        for row in _lines(HERE / "registry_forms.jsonl.gz")
    ]


def dev_trials(data: Path) -> set[str]:
    """Recent trials only, since those are what the reader will meet."""
    recent = (trial.id for trial in read_path(data / "registry/recent.jsonl.gz"))
    return {trial for trial in recent if zlib.crc32(trial.encode()) % DEV_ONE_IN == 0}


def unlabelled_criteria(data: Path) -> list[str]:
    """Each criterion of the registry files once, in random order, but for those of the dev trials."""
    held_out = dev_trials(data)
    trials = (text for trial, text in registry_texts(data).items() if trial not in held_out)
    texts = list(dict.fromkeys(criterion.text for text in trials for criterion in split(text)))
    return random.Random(0).sample(texts, len(texts))


def cue_rows(texts: Mapping[str, str], held_out: set[str]) -> list[Row]:
    left, rows = dict(CUE_QUOTAS), {}
    for trial in random.Random(0).sample(sorted(texts.keys() - held_out), 7000):
        for index, criterion in enumerate(split(texts[trial])):
            if len(text := criterion.text) <= 130 and criterion.section != "unknown" and text not in rows:
                kinds = (kind for kind, _, _ in CUES.scan(Words.of(text, 0, len(text), text).folded))
                if kind := next((kind for kind in kinds if left.get(kind)), None):
                    left[kind] -= 1
                    rows[text] = Row(f"{trial}:{index}", criterion.section, text)
    return list(rows.values())


def examples_of(rows: Iterable[Row]) -> Iterator[FormExample]:
    """What is negated, planned or another person's is not labelled, and is taken from the model that is bundled now."""
    for row in rows:
        document = Document(id=row.id, text=row.document, criteria=split(row.document))
        whole = Criterion(start=len(row.document) - len(row.text), end=len(row.document), section=row.section)
        for criteria in (document.criteria, (whole,)):
            if example := _example(row, Document(id=row.id, text=row.document, criteria=criteria)):
                yield example
                break


def _example(row: Row, document: Document) -> FormExample | None:
    """None if the splitter does not make one passage of the row, with all the words that its form quotes."""
    families = families_of(document)
    if len(families) != 1 or families[0].outline.section != row.section:
        return None
    passage = read_passage(families[0].outline)
    try:
        label = parse_label(row.form, passage) if row.form else None
    except InputError:
        return None
    known = annotate(row.document)
    alike = [(c.start, c.end) for c in known.criteria] == [(c.start, c.end) for c in document.criteria]
    entities = placed_entities(known, families[0]) if alike else ()
    return FormExample(trial=row.trial, passage=passage, label=label, entities=entities)
