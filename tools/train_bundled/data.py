"""The recipe's data, read from one folder. docs/tagger.md says what the folder holds."""

import csv
import gzip
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import CategoryScore
from eligo.documents.document import Document
from eligo.documents.splitting import split
from eligo.formats.reading import read_path
from eligo.lexicon.loading import BUNDLED_FILE
from eligo.lexicon.stored import read_entries
from eligo.tagger.spec import CHIA_SET_ASIDE
from eligo.tagger.training.corpus import read_examples
from eligo.tagger.training.examples import TrainingExample

CHIA_TYPES = (
    *("Condition", "Drug", "Procedure", "Measurement", "Observation", "Device", "Person", "Visit"),
    *("Value", "Temporal", "Reference_point", "Qualifier", "Multiplier", "Negation", "Mood"),
)
CHIA_RELATIONS = (
    *("Has_value", "Has_qualifier", "Has_temporal", "Has_index", "Has_negation", "Has_multiplier", "Has_mood"),
    *("Has_context", "AND", "OR", "Subsumes"),
)


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _labelled(row: dict[str, str], trial: str) -> TrainingExample:
    return TrainingExample(trial=trial, text=clean_text(row["text"]), categories=tuple(row["categories"].split(";")))


def labelled_trials(data: Path) -> list[TrainingExample]:
    """Chia's lines with their entities and their categories, then the registry lines that have categories only."""
    by_document = defaultdict(list)
    for row in _rows(data / "categories/train.csv"):
        by_document[row["document"]].append(row)

    def with_categories(document: Document) -> Document:
        criteria = []
        for criterion in split(document.text, "lines"):
            line = document.text.rfind("\n", 0, criterion.start) + 1
            rows = [row for row in by_document[document.id] if line <= int(row["start"]) < criterion.end]
            names = rows[0]["categories"].split(";") if rows else ()
            criteria.append(replace(criterion, categories=tuple(CategoryScore(id=name) for name in names)))
        return replace(document, criteria=tuple(criteria))

    documents = map(with_categories, read_path(data / "chia/train.zip"))
    chia = read_examples(documents, entity_types=CHIA_TYPES, set_aside=CHIA_SET_ASIDE)
    return chia + [_labelled(row, row["trial"]) for row in by_document[""]]


def rare_categories() -> list[TrainingExample]:
    """Criteria written and model-labelled for this project, for the categories that trials seldom show."""
    return [_labelled(row, "written") for row in _rows(Path(__file__).with_name("rare_categories.csv"))]


def leaf_corpus(data: Path) -> list[TrainingExample]:
    """The `-Name` types repeat the spans of others."""
    documents = list(read_path(data / "lct/corpus.zip"))
    types = {entity.type for document in documents for entity in document.entities if not entity.type.endswith("-Name")}
    return [
        replace(example, relations=None, auxiliary=True) for example in read_examples(documents, entity_types=types)
    ]


def registry_trials(data: Path) -> list[Document]:
    return list(read_path(data / "registry/trials.jsonl.gz"))


def registry_criteria(data: Path, count: int, known: Iterable[TrainingExample]) -> list[tuple[str, str]]:
    """Trial ids and new criteria, three at most from a trial, so that long protocols do not crowd out the rest."""
    rng, seen = random.Random(0), {example.text for example in known}
    trials = registry_trials(data)
    chosen: list[tuple[str, str]] = []
    for trial in rng.sample(trials, len(trials)):
        texts = sorted({c.text for c in split(trial.text) if len(c.text) <= 250} - seen)
        for text in rng.sample(texts, min(3, len(texts))):
            seen.add(text)
            chosen.append((trial.id, text))
        if len(chosen) >= count:
            break
    return chosen[:count]


def typed_terms(data: Path) -> Iterator[tuple[str, str]]:
    """Terms of the bundled lexicon and of MedMentions. Mere organic chemicals are many, and seldom in criteria."""
    for entry in read_entries(BUNDLED_FILE):
        if entry.types != ("T109",):
            yield from ((term, entry.types[0]) for term in entry.terms)
    with gzip.open(data / "vocabulary/medmentions.tsv.gz", "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            yield row["term"], row["tuis"][:4]
