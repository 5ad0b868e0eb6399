"""What a record's name or a criterion's words stand for, and which of the records' names bear on which."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from eligo.documents.entity import Entity
from eligo.lexicon import wording
from eligo.lexicon.omop.linking import EXACT, Linker
from eligo.lexicon.things import Thing, ancestors, find, find_code, thing_of
from eligo.lexicon.things.spelling import widened
from eligo.lexicon.things.table import table
from eligo.screening.facts import FactLabel

_HISTORY = re.compile(r"(?:(?:personal |past )?(?:history of|hx(?: of)?|h/o)|prior|previous) ", re.IGNORECASE)
_TAG = re.compile(
    r" \((?:disorder|finding|procedure|situation|product|substance|event|regime/therapy)\)$| status NHIS$"
)
_LOINC = re.compile(r"(.+?)(?:(?: Auto)? \((?:Bld|S/P)\))?(?: \[[^\]]*\])?(?: (?:in|of) ([A-Z][\w ,]*?))?(?: by .+)?")
_BLOOD = re.compile(r"(?:serum|plasma|blood|venous|platelet poor|or|[ ,])+", re.IGNORECASE)
_STRENGTH = re.compile(r"\d ?(?:mg|mcg|g|ml|unt|units?|iu|meq|%)(?!\w)", re.IGNORECASE)
_BEFORE_INGREDIENT = re.compile(r"^(?:NDA\d+ |[\d.]+ (?:hr|ml|actuat|day) )+", re.IGNORECASE)
_CAUSE = re.compile(r" (?:due to|caused by|associated with|co-occurrent with) ", re.IGNORECASE)
_ICD = re.compile(r"icd\W?10(?!\W?pcs)|6\.90$", re.IGNORECASE)
_ALLERGY = frozenset(wording.words("allergy allergic hypersensitivity"))
# With one of these, a name may hold another's words and not be that thing.
_TURNING = frozenset(wording.words("no non not without never poorly pre post family mother father risk suspected"))
_OF_ANOTHER = frozenset(wording.words("family mother father partner"))
_VOCABULARIES = {"snomed": "SNOMED", "loinc": "LOINC", "rxnorm": "RxNorm"}


@dataclass(frozen=True)
class Name:
    """It is each of `things` and of a vocabulary's `concepts`, and narrower than those by the words in `beyond`.

    A `past` name, as "History of asthma" is, does not say that the thing goes on.
    """

    text: str
    things: tuple[Thing, ...] = ()
    concepts: frozenset[str] = frozenset()
    beyond: frozenset[str] = frozenset()
    past: bool = False

    @cached_property
    def key(self) -> str:
        return wording.key(self.text) if _ALLERGY.isdisjoint(self.words) else " ".join(sorted(self.words))

    @cached_property
    def words(self) -> frozenset[str]:
        """A penicillin allergy has all the words of a hypersensitivity to penicillin."""
        words = frozenset(wording.words(self.text))
        return words if _ALLERGY.isdisjoint(words) else words | _ALLERGY | {"to"}

    @cached_property
    def ids(self) -> frozenset[str]:
        return self.concepts | {thing.id for thing in self.things}

    @cached_property
    def above(self) -> frozenset[str]:
        return self.concepts.union(*map(ancestors, self.things))

    @property
    def thing(self) -> Thing | None:
        return self.things[0] if self.things else None

    def is_a(self, other: "Name") -> bool:
        """Whatever else either says, its thing is the other's or a kind of that."""
        return not self.above.isdisjoint(other.ids) if self.ids and other.ids else self.key == other.key != ""

    def says(self, words: frozenset[str]) -> bool:
        """ "Non-small cell cancer" has the words "small cell", but does not say them."""
        return words <= self.words and _TURNING.isdisjoint(self.words - words)

    def resembles(self, other: "Name") -> bool:
        """By its words alone it may be the other, where one of the two is not known."""
        is_unsettled = self.key == other.key or not (self.things and other.things)
        return is_unsettled and bool(other.words) and other.words <= self.words and _OF_ANOTHER.isdisjoint(self.words)


class FactNames:
    """The names of all the patients' facts, indexed. A `linker` adds an imported vocabulary's codes and names."""

    def __init__(self, labels: Collection[FactLabel], linker: Linker | None = None) -> None:
        self._linker = linker
        codes = {_in_vocabulary(*code) for label in labels for code in label.codes}
        self._coded = linker.vocabulary.coded(codes) if linker and codes else {}
        self.of = {label: self._of_label(label) for label in labels}
        self._order = {label: number for number, label in enumerate(labels)}
        self._below, self._by_id, self._by_word = (defaultdict[str, set[FactLabel]](set) for _ in range(3))
        for label, name in self.of.items():
            for index, keys in ((self._below, name.above), (self._by_id, name.ids), (self._by_word, name.words)):
                for key in keys:
                    index[key].add(label)

    def near(self, *names: Name) -> list[FactLabel]:
        """The labels that are narrower or broader than one of these, or that have all its words."""
        found: set[FactLabel] = set()
        for name in names:
            found.update(*(self._below.get(key, ()) for key in name.ids))
            found.update(*(self._by_id.get(key, ()) for key in name.above))
            if name.words:
                found |= set.intersection(*(self._by_word.get(word, set()) for word in name.words))
        return sorted(found, key=self._order.__getitem__)

    def of_words(self, text: str, entity_type: str | None) -> Name:
        """A name is known whole, or else without the words that only narrow it."""
        for words in (text, *widened(text)):
            if thing := find(words, entity_type):
                beyond = frozenset(wording.words(text)) - frozenset(wording.words(words))
                return Name(text, (thing,), frozenset() if beyond else self._concepts(text, thing.type), beyond)
        return Name(text, (), self._concepts(text, entity_type))

    def of_entity(self, entity: Entity) -> Name:
        name, named = self.of_words(" ".join(entity.text.split()), entity.type), thing_of(entity)
        if "concepts" in entity.corrected:
            chosen = frozenset(concept.id for concept in entity.concepts if self._linker)
            return Name(name.text, (named.thing,) if named else (), chosen)
        if named is None or named.thing == name.thing:
            return name
        return Name(name.text, (named.thing,), name.concepts, frozenset() if named.exact else name.words)

    def _concepts(self, text: str, entity_type: str | None) -> frozenset[str]:
        for kind in (entity_type,) if entity_type else ("Condition", "Drug", "Procedure"):
            found = self._linker.lookup(text, kind) if self._linker else ()
            if exact := frozenset(concept.id for concept in found if concept.match in EXACT):
                return exact
        return frozenset()

    def _of_label(self, label: FactLabel) -> Name:
        """A code says what the patient has, but only a name can say what they have not, so it adds to `beyond`."""
        history = _HISTORY.match(label.text)
        name = replace(self._of_text(label.text[history.end() if history else 0 :], label.type), past=bool(history))
        standard = [concept for code in label.codes if (concept := self._coded.get(_in_vocabulary(*code)))]
        coded = [thing for concept in standard for thing in self._of_text(concept.name, concept.domain).things]
        for system, code in label.codes or [("", label.text)]:
            if _ICD.search(system) or not (system or name.things or label.type in ("Measurement", "Drug")):
                coded += find_code(code)
        concepts = name.concepts | {str(concept.id) for concept in standard}
        things = tuple(dict.fromkeys((*name.things, *coded)))
        is_narrower = not name.things and things and not standard
        return replace(name, things=things, concepts=concepts, beyond=name.words if is_narrower else name.beyond)

    def _of_text(self, written: str, entity_type: str | None) -> Name:
        text = _TAG.sub("", written)
        for words in dict.fromkeys((text, text.removesuffix(" status"))):
            for kind in dict.fromkeys((entity_type, None)):
                name = self.of_words(words, kind)
                is_measured = name.thing and name.thing.type == "Measurement" != entity_type
                if is_measured and (drug := find(words, "Drug")) and drug.type == "Drug":
                    return self.of_words(words, "Drug")  # With no number beside it, insulin is the drug.
                if name.things:
                    return name
        name = self.of_words(text, entity_type)
        if test := _laboratory_test(text):
            return replace(name, things=(test,))
        parts = tuple(dict.fromkeys(filter(None, _parts(name, entity_type))))
        return replace(name, things=parts, beyond=name.words) if parts else name


def _in_vocabulary(system: str, code: str) -> tuple[str, str]:
    return next((vocabulary for word, vocabulary in _VOCABULARIES.items() if word in system.lower()), system), code


def _laboratory_test(text: str) -> Thing | None:
    """As LOINC names one: "Platelets [#/volume] in Blood by Automated count"."""
    match = _LOINC.fullmatch(text)
    if not match or match[1] == text:
        return None
    words = match[1] if not match[2] or _BLOOD.fullmatch(match[2]) else f"{match[2]} {match[1]}"
    thing = _by_standard_name().get(words.lower()) or find(words, "Measurement")
    return thing if thing and thing.type == "Measurement" else None


@cache
def _by_standard_name() -> dict[str, Thing]:
    tests = (thing for thing in table().values() if thing.type == "Measurement")
    return {name.lower(): thing for thing in tests for name in thing.standard_names}


def _parts(name: Name, entity_type: str | None) -> Iterable[Thing | None]:
    """What a longer name says that the patient has: an allergy, a product's ingredients, an effect and its cause."""
    if not _TURNING.isdisjoint(name.words):
        return ()
    if not _ALLERGY.isdisjoint(name.words):
        return [find("allergy")] if entity_type in (None, "Condition") else ()
    if entity_type == "Drug" or _STRENGTH.search(name.text):
        return (next(_ingredients(part), None) for part in _BEFORE_INGREDIENT.sub("", name.text).split(" / "))
    return (find(part, "Condition") for part in _CAUSE.split(name.text))


def _ingredients(product: str) -> Iterator[Thing]:
    words = product.replace(",", "").split()[:6]
    for count in range(len(words), 0, -1):
        if (thing := find(" ".join(words[:count]), "Drug")) and thing.type == "Drug":
            yield thing
