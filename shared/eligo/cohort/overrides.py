"""The table by which a user corrects a cohort: a row for each change to a criterion."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from eligo.cohort.choices import MOST_DAYS
from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.entity import Concept, Role
from eligo.formats.tables import read_table
from eligo.lexicon.omop.overrides import named_concepts
from eligo.lexicon.omop.vocabulary import DOMAINS, OmopConcept, Vocabulary
from eligo.meaning.fields.scene import extent
from eligo.meaning.forms.printing import print_form
from eligo.review.corrections import Edit, EntityCorrection
from eligo.review.form_edits import Draft
from eligo.review.outline import sure
from eligo.review.reviewing import Review, edited

_COLUMNS = {
    "trial": ("trial", "nct_id", "trial_id"),
    "criterion": ("criterion", "criterion_number", "number"),
    "words": ("words", "entity", "mention"),
    "concept": ("concept", "concept_id", "concept_ids", "concepts"),
    "threshold": ("threshold", "value"),
    "role": ("role",),
    "window": ("window", "window_days"),
    "rule": ("rule",),
}
_CHANGES = ("concept", "threshold", "role", "window", "rule")
_CHOICES = {"role": ("required", "forbidden", "allowed"), "rule": ("on", "off")}
_NUMBER = re.compile(r"#?0*([1-9][0-9]{0,5})(?:[.,]0*)?")
_WINDOW = re.compile(r"(?:within )?([0-9]{1,5})(?:[.,]0+)? ?(?:(d|w|m|y)(?:ay|eek|k|onth|o|ear|r)?s?)?")
_DAYS = {None: 1, "d": 1, "w": 7, "m": 30, "y": 365}
# A form's look-back is above 0.
_SAME_DAY = 0.001
REGISTRY_FIELDS = ("age", "sex")


@dataclass(frozen=True, slots=True, kw_only=True)
class Override:
    """An empty cell changes nothing. `place` is the file and line, for messages."""

    place: str = "The overrides"
    trial: str = ""
    criterion: str
    words: str = ""
    concept: str = ""
    threshold: str = ""
    role: str = ""
    window: str = ""
    rule: str = ""

    @property
    def changes(self) -> dict[str, str]:
        return {name: cell for name in _CHANGES if (cell := getattr(self, name))}

    @property
    def index(self) -> int:
        """The criterion's, or -1 for a field of the registry."""
        return -1 if self.criterion in REGISTRY_FIELDS else int(self.criterion) - 1

    def __str__(self) -> str:
        said = ", ".join(f"{field} {cell}" for field, cell in self.changes.items())
        return f"{said} for “{self.words}”" if self.words else said


def read_overrides(path: Path, name: str) -> Iterator[Override]:
    with path.open("rb") as stream:
        for row in read_table(stream, name, _COLUMNS, ("criterion",)):
            cells = {field: " ".join(cell.split()) for field, cell in row.cells.items()}
            cells |= {field: cells.get(field, "").lower() for field in ("criterion", *_CHOICES)}
            if number := _NUMBER.fullmatch(cells["criterion"]):
                cells["criterion"] = number[1]
            elif cells["criterion"] not in REGISTRY_FIELDS:
                raise InputError(f"{row.place}: the criterion must be its number in the account, age or sex.")
            for field, choices in _CHOICES.items():
                if cells[field] not in ("", *choices):
                    raise InputError(f"{row.place}: the {field} must be {' or '.join(choices)}, not {cells[field]!r}.")
            override = Override(place=row.place, **cells)
            if not override.changes:
                raise InputError(f"{row.place}: the row changes nothing. Fill in one of {', '.join(_CHANGES)}.")
            yield override


def overridden(document: Document, overrides: Sequence[Override], vocabulary: Vocabulary) -> Document:
    """The document with each row made a correction. One that does not fit is an error, never passed over."""
    for override in overrides:
        if override.criterion in REGISTRY_FIELDS:
            if override.changes != {"rule": "off"}:
                raise InputError(f"{override.place}: the registry's {override.criterion} can only be turned off.")
        elif override.index >= len(document.criteria):
            raise InputError(f"{override.place}: {document.id} has only {len(document.criteria)} criteria.")
        elif override.words and override.rule == "off":
            raise InputError(f"{override.place}: off is for the whole criterion. To drop a part, allow it.")
        elif override.changes != {"rule": "off"}:
            found = named_concepts(override.concept, vocabulary, override.place) if override.concept else None
            try:
                document = _corrected(document, override, found)
            except InputError as error:
                where = f"{override.criterion} of {document.id} (“{document.criteria[override.index].text[:80]}”)"
                raise InputError(f"{override.place}: in criterion {where}, {str(error).rstrip('.')}.") from None
    return document


def _corrected(document: Document, override: Override, concepts: Sequence[OmopConcept] | None) -> Document:
    meaning, line = Review(document).meaning(override.index)
    family = meaning.family
    mentions = (e for e in document.entities if e.criterion == override.index and e.type in DOMAINS)
    draft = Draft(meaning.passage, line, meaning.forms[line], override.words)
    names = draft.names([family.in_passage(entity).spans for entity in mentions])
    if concepts is not None:
        if len({concept.domain for concept in concepts}) > 1:
            raise InputError("the concepts are of several domains")
        if len(names) > 1 or not (names or (override.words and concepts)):
            raise InputError("say in `words` which one thing the concept is for")
        names = [draft.named(names[0] if names else None, placed=bool(override.role))]
    if not names and (override.role or override.window):
        raise InputError("no entity was found there. Give `words` and a `concept` to make one")
    role = cast(Role | None, override.role or None)
    if role:
        draft.set_role(names, role)
    if override.threshold:
        draft.set_threshold(names, override.threshold)
    if override.window:
        draft.set_window(names, _days(override.window.lower()))
    form = print_form(sure(draft.form), meaning.passage, line)
    # Accepting a lead-in accepts its items, which only `on` asks for.
    accept = override.rule == "on" or not meaning.passage.items(line)
    document = edited(document, Edit(criterion=override.index, form=form, accept=accept))
    if concepts is None and role is None:
        return document
    chosen = tuple(Concept(id=str(c.id), name=c.name, vocabulary=c.vocabulary, domain=c.domain) for c in concepts or ())
    logic, spans = document.criteria[override.index].logic, {family.to_source(extent(name)) for name in names}
    named = {leaf.entity for leaf in (logic.leaves() if logic else ()) if leaf.span in spans}
    change = EntityCorrection(role=role, concepts=None if concepts is None else chosen)
    entities = (entity for entity in document.entities if entity.id in named)
    return edited(document, *(Edit(criterion=e.criterion or 0, entities=(replace(change, id=e.id),)) for e in entities))


def _days(written: str) -> float:
    if written in ("ever", "any", "all"):
        return MOST_DAYS
    if not (window := _WINDOW.fullmatch(written)):
        raise InputError(f"{written!r} is not a window, such as 90, 6 months or ever")
    return min(int(window[1]) * _DAYS[window[2]], MOST_DAYS) or _SAME_DAY


def check_trials(overrides: Sequence[Override], ids: Collection[str]) -> None:
    """Each row must be for one of the input's trials, whose `ids` are in lower case."""
    if not ids:
        raise InputError("The input holds no trial.")
    for override in overrides:
        if override.trial and override.trial.casefold() not in ids:
            raise InputError(f"{override.place}: the input has no trial {override.trial!r}.")
        if not override.trial and len(ids) > 1:
            raise InputError(f"{override.place}: the input has {len(ids)} trials, so say which in a `trial` column.")
