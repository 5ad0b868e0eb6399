"""The one way from forms to a result: each criterion's logic, values, times and exemptions, and each entity's role."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from eligo.core.errors import InputError
from eligo.core.frozen import revised
from eligo.core.records import Record
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity, Relation, Role, revised_entity
from eligo.documents.quantities import Window
from eligo.meaning.conflicts import find_conflicts, is_conflict
from eligo.meaning.families import Family, families_of
from eligo.meaning.fields.attributes import Attributes
from eligo.meaning.fields.logic import LogicBuilder
from eligo.meaning.fields.naming import name_things, overlap
from eligo.meaning.fields.roles import role_of
from eligo.meaning.fields.scene import Scene, extent
from eligo.meaning.fields.scope import exemptions_of, plans_of
from eligo.meaning.forms.parsing import parse_form
from eligo.meaning.forms.printing import print_form
from eligo.meaning.forms.types import TRUE, Form, Has, Item, leaves
from eligo.meaning.headings import heading_windows, read_headings
from eligo.meaning.passage import Passage, read_passage
from eligo.meaning.released import form_from_logic


class Meaning(Record, frozen=True):
    """A form for each criterion of a family."""

    family: Family
    passage: Passage
    forms: Sequence[Form]


def meanings_of(document: Document) -> list[Meaning]:
    """The forms that an annotated document has. One stored before there were forms gets those of its logic."""
    return [meaning_of(document, family) for family in families_of(document)]


def meaning_of(document: Document, family: Family) -> Meaning:
    passage, forms = read_passage(family.outline), []
    for line, index in enumerate(family.criteria):
        written = document.criteria[index].form
        forms.append(
            parse_form(written, passage, line) if written else form_from_logic(document, family, passage, line)
        )
    return Meaning(family, passage, forms)


def interpret(document: Document, meanings: Iterable[Meaning] | None = None, *, printing: bool = True) -> Document:
    """Work out all that follows from these forms, or else from the document's own. Other criteria stay as they are.

    A thing that a form names gets an entity if it has none. Raises `InputError` for a form that does not fit its text.
    Without `printing`, each criterion's `form` stays as it was written.
    """
    result = _Result(document, printing=printing)
    result.add(meanings_of(document) if meanings is None else list(meanings))
    return result.finished()


class _Result:
    def __init__(self, document: Document, *, printing: bool) -> None:
        self._document, self._printing = document, printing
        self._criteria = list(document.criteria)
        self._entities = list(document.entities)
        self._heads = [index for index, criterion in enumerate(document.criteria) if criterion.parent is None]
        self._windows = heading_windows(document)
        self._by_criterion: dict[int | None, list[int]] = defaultdict(list)
        for at, entity in enumerate(document.entities):
            self._by_criterion[entity.criterion].append(at)
        taken = {entity.id for entity in document.entities}
        self._ids = (name for number in count(len(taken) + 1) if (name := f"T{number}") not in taken)
        self._relations: dict[str, list[Relation]] = defaultdict(list)
        for relation in document.relations:
            self._relations[relation.source].append(relation)
        self._contradicted: set[Relation] = set()
        self._part_of = {index: criterion.part_of for index, criterion in enumerate(document.criteria)}

    def add(self, meanings: Sequence[Meaning]) -> None:
        """Stage by stage, as one runs far faster while it is in the CPU cache."""
        things = [self._named(meaning) for meaning in meanings]
        scenes = [
            Scene(meaning.family, meaning.passage, meaning.forms, entities, named)
            for meaning, (_, entities, named) in zip(meanings, things, strict=True)
        ]
        allowed = [self._give_roles(scene, indexes) for scene, (indexes, _, _) in zip(scenes, things, strict=True)]
        written = [self._written(meaning) for meaning in meanings]
        for meaning, scene, spared, texts in zip(meanings, scenes, allowed, written, strict=True):
            self._part_of |= dict.fromkeys(scene.family.criteria[1:])
            for line, index in enumerate(scene.family.criteria):
                self._criteria[index] = self._criterion(scene, line, meaning.forms[line], spared, texts[line])
        for scene, (_, _, named) in zip(scenes, things, strict=True):
            self._check_relations(scene, named)

    def _named(self, meaning: Meaning) -> tuple[list[int], list[Entity], dict[Has, int]]:
        """The family's entities, as their indexes in the result and as in the passage, and that of each thing."""
        family, passage = meaning.family, meaning.passage
        indexes = [at for index in family.criteria for at in self._by_criterion[index]]
        named, entities = name_things(meaning.forms, [family.in_passage(self._entities[at]) for at in indexes], passage)
        for position in range(len(indexes), len(entities)):
            entities[position] = revised(entities[position], id=next(self._ids))
            indexes.append(len(self._entities))
            self._entities.append(family.in_source(entities[position], self._document.text))
        return indexes, entities, named

    def _give_roles(self, scene: Scene, indexes: Sequence[int]) -> frozenset[str]:
        """Gives the ids of the entities that are allowed."""
        untested = [self._untested(index) for index in scene.family.criteria]
        for at, entity in zip(indexes, scene.entities, strict=True):
            if "role" not in entity.corrected:
                role, cue = role_of(scene, entity, untested=untested[entity.criterion or 0])
                self._entities[at] = revised_entity(self._entities[at], role=role, role_cue=cue)
        return frozenset([self._entities[at].id for at in indexes if self._entities[at].role == "allowed"])

    def _written(self, meaning: Meaning) -> list[str | None]:
        if not self._printing:
            return [self._criteria[index].form for index in meaning.family.criteria]
        return [
            "True" if form == TRUE else print_form(form, meaning.passage, at) for at, form in enumerate(meaning.forms)
        ]

    def _untested(self, index: int) -> Role | None:
        criterion = self._criteria[index]
        return "allowed" if criterion.reader == "person" or read_headings(criterion.headings).allowing else None

    def _criterion(
        self, scene: Scene, line: int, form: Form, allowed: frozenset[str], written: str | None
    ) -> Criterion:
        family, index = scene.family, scene.family.criteria[line]

        def criterion_of(item: Item) -> int:
            if item.nested:
                return family.criteria[scene.passage.items(line)[item.number - 1]]
            if (at := self._heads.index(index) + item.number) >= len(self._heads):
                raise InputError(f"Criterion {index + 1} has fewer than {item.number} criteria after it.")
            return self._heads[at]

        if self._criteria[index].form and not line:
            self._part_of |= {other: None for other, whole in self._part_of.items() if whole == index}
        self._part_of |= {criterion_of(leaf): index for leaf in leaves(form) if isinstance(leaf, Item)}
        windows: Sequence[Window] = self._windows.get(family.criteria[0], ())
        attributes = Attributes(scene, line, windows)
        builder = LogicBuilder(scene, line, attributes, criterion_of)
        logic = builder.build(scene.forms[line])
        return revised(
            self._criteria[index],
            **attributes.fields(),
            plans=tuple(plans_of(scene, line)),
            applies_to=tuple(builder.provisos),
            exemptions=tuple(exemptions_of(scene, line, allowed)),
            logic=logic,
            form=written,
        )

    def _check_relations(self, scene: Scene, named: dict[Has, int]) -> None:
        """Drop a relation that says of one thing what the form says only of others, or makes an exception of."""
        by_id = {entity.id: entity for entity in scene.entities}
        for thing, at in named.items():
            for relation in self._relations.get(scene.entities[at].id, ()):
                target = by_id.get(relation.target)
                if target and relation.type.startswith("Has_"):
                    quoting = [q for q in scene.quoting(extent(target.spans)) if q.part in ("only", "but")]
                    if quoting and not any(overlap(phrase, target.spans) for phrase in (thing.name, *thing.only)):
                        self._contradicted.add(relation)

    def finished(self) -> Document:
        document = self._document
        criteria = tuple(
            c if c.part_of == self._part_of[index] else revised(c, part_of=self._part_of[index])
            for index, c in enumerate(self._criteria)
        )
        warnings = tuple(warning for warning in document.warnings if not is_conflict(warning))
        if document.registry:
            warnings += tuple(find_conflicts(criteria, document.registry))
        relations = tuple(relation for relation in document.relations if relation not in self._contradicted)
        return revised(
            document, criteria=criteria, entities=tuple(self._entities), relations=relations, warnings=warnings
        )
