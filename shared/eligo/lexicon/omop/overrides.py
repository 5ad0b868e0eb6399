"""What mentions stand for at a site: by its own table, Usagi's mappings, ATLAS's concept sets and people's choices."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from eligo.core.errors import InputError
from eligo.formats.tables import TableRow
from eligo.lexicon import wording
from eligo.lexicon.omop.site_files import SiteConcept, read_site_file
from eligo.lexicon.omop.vocabulary import DOMAINS, LINKED_DOMAINS, OmopConcept, Vocabulary
from eligo.lexicon.things.spelling import spelt

# OMOP leaves the ids above this one to each site.
_FIRST_LOCAL_ID = 2_000_000_000
_CONCEPT_ID = re.compile(r"([0-9]{1,18}|[0-9]{1,3}(?:[,.' \xa0\u202f][0-9]{3}){1,4})(?:[.,]0{1,2})?")


class Accepted(NamedTuple):
    """The concepts that a person chose for a mention, which later trials get too."""

    text: str
    type: str
    concept_ids: tuple[int, ...]


def accepted_on(card: Mapping[str, Any]) -> tuple[Accepted, ...]:
    """A vocabulary's card keeps them."""
    return tuple(Accepted(row["text"], row["type"], tuple(row["concept_ids"])) for row in card.get("accepted", ()))


@dataclass(frozen=True, slots=True)
class SiteSet:
    """Each concept comes with its descendants, unless its id is in `alone`. Nothing `included` means no concept."""

    name: str
    included: tuple[OmopConcept, ...] = ()
    excluded: tuple[OmopConcept, ...] = ()
    alone: tuple[int, ...] = ()


Rows = dict[tuple[str, str], SiteSet]


@dataclass(frozen=True)
class ConceptOverrides:
    """`rows` is keyed by a mention's key and its entity type, which is "" for any type."""

    rows: Mapping[tuple[str, str], SiteSet] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(sorted(self.rows.items(), key=lambda row: row[0])).encode()).hexdigest()[:8]

    def get(self, text: str, entity_type: str) -> SiteSet | None:
        """None if the site is silent about these words."""
        key = wording.key(text)
        return self.rows.get((key, entity_type), self.rows.get((key, "")))

    def of_thing(self, text: str, entity_type: str) -> SiteSet | None:
        """What the site gave other spellings of the same thing, if those agree."""
        thing = spelt(text, entity_type)
        if thing is None:
            return None
        sets = self._by_thing.get((thing.id, entity_type)) or self._by_thing.get((thing.id, ""), [])
        return sets[0] if len({replace(each, name="") for each in sets}) == 1 else None

    @cached_property
    def _by_thing(self) -> Mapping[tuple[str, str], list[SiteSet]]:
        sets = defaultdict(list)
        for (_, entity_type), own in self.rows.items():
            if own.included and (thing := spelt(own.name, entity_type or _type_of(own.included[0]))):
                sets[thing.id, entity_type].append(own)
        return sets


def read_overrides(path: Path | None, vocabulary: Vocabulary, accepted: Iterable[Accepted] = ()) -> ConceptOverrides:
    """Several rows for one mention give it several concepts. The file overrules what was accepted."""
    rows: Rows = {}
    for item in read_site_file(path) if path else ():
        parts = _from_row(item, vocabulary) if isinstance(item, TableRow) else _from_member(item, vocabulary)
        for entity_type, part in parts:
            key = wording.key(part.name), entity_type
            rows[key] = _merged(rows[key], part) if key in rows else part
    chosen: Rows = {}
    for text, entity_type, concept_ids in accepted:
        concepts = tuple(concept for concept_id in concept_ids for concept in vocabulary.standard(concept_id))
        if (concepts or not concept_ids) and (wording.key(text), "") not in rows:
            chosen[wording.key(text), entity_type] = SiteSet(text, concepts)
    return ConceptOverrides(chosen | {key: own for key, own in rows.items() if own.included or not own.excluded})


def _from_row(row: TableRow, vocabulary: Vocabulary) -> Iterator[tuple[str, SiteSet]]:
    text, entity_type = row.cells["text"], row.cells.get("type", "").title()
    if not wording.key(text):
        raise InputError(f"{row.place}: the mention is empty.")
    if entity_type and entity_type not in DOMAINS:
        raise InputError(f"{row.place}: the type {entity_type!r} is none of {', '.join(DOMAINS)}.")
    name = row.cells.get("name") or text
    concepts = named_concepts(row.cells["concept"], vocabulary, row.place, row.cells.get("domain", ""), name)
    yield entity_type, SiteSet(text, tuple(concepts))


def _from_member(member: SiteConcept, vocabulary: Vocabulary) -> Iterator[tuple[str, SiteSet]]:
    """A member is for the types of entity that suit its domain, so that glucose the test is not glucose the drug."""
    concept_id = _concept_id(member.concept, member.concept, member.place)
    concepts = vocabulary.standard(concept_id)
    if concept_id and not concepts:
        # The site's CDM has the concept, even if this download lacks it.
        if not member.domain:
            raise InputError(
                f"{member.place}: {concept_id} is no standard concept of this vocabulary, nor maps to one."
            )
        name = member.concept_name or member.name
        concepts = [OmopConcept(concept_id, name, member.domain.title(), member.vocabulary or "Local")]
    for concept in concepts:
        included, excluded = ((), (concept,)) if member.excluded else ((concept,), ())
        part = SiteSet(member.name, included, excluded, () if member.descendants else (concept.id,))
        yield from ((kind, part) for kind, domains in DOMAINS.items() if concept.domain in domains)


def _merged(one: SiteSet, other: SiteSet) -> SiteSet:
    included, excluded = dict.fromkeys(one.included + other.included), dict.fromkeys(one.excluded + other.excluded)
    return SiteSet(one.name, tuple(included), tuple(excluded), one.alone + other.alone)


def _type_of(concept: OmopConcept) -> str | None:
    return concept.domain if concept.domain in DOMAINS else None


def _concept_id(written: str, cell: str, place: str) -> int:
    if not (number := _CONCEPT_ID.fullmatch(written.strip())):
        raise InputError(f"{place}: {cell[:40]!r} is not a concept id. Part several with ';', or write 0 for none.")
    return int(re.sub(r"\D", "", number[1]))


def named_concepts(
    cell: str, vocabulary: Vocabulary, place: str, domain: str = "", name: str = ""
) -> list[OmopConcept]:
    """The standard concepts for a cell of ids parted by semicolons. 0 is OMOP's "no matching concept"."""
    concepts = []
    for written in cell.split(";"):
        concept_id = _concept_id(written, cell, place)
        if found := vocabulary.standard(concept_id):
            concepts += found
        elif concept_id >= _FIRST_LOCAL_ID and domain.title() in LINKED_DOMAINS:
            concepts.append(OmopConcept(concept_id, name, domain.title(), "Local"))
        elif concept_id:
            hint = " A site's own concept needs its domain in a `domain` column." * (concept_id >= _FIRST_LOCAL_ID)
            raise InputError(
                f"{place}: {concept_id} is no standard concept of this vocabulary, and maps to none.{hint}"
            )
    return concepts
