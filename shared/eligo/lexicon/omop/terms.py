"""The terms by which a vocabulary's concepts are found: their names, and what people write for those."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum

from eligo.lexicon import wording

_SEMANTIC_TAG = re.compile(
    r" \((?:disorder|finding|procedure|substance|product|situation|event|observable entity|regime/therapy"
    r"|physical object|morphologic abnormality|assessment scale|medicinal product)\)$"
)
_ABBREVIATED = re.compile(r"([A-Z][A-Za-z0-9]{1,7}) - (.+)")
_ACT_OF_MEASURING = re.compile(
    r"^(?:Estimation|Determination|Assay) of | (?:assay|estimation|determination|procedure)$"
)
_METHOD = re.compile(r" by .*")
# A filtration rate is scaled to body surface, in the component or, in LOINC's present names, after the method.
_BODY_SURFACE = re.compile(r"/1\.73 sq M(?:\.predicted)?")
_LOINC = (
    re.compile(r"(?P<component>[^\[\]]+) \[(?!Percentile)[^\[\]]+\](?: (?:in|of) (?P<system>[A-Za-z0-9 ,]+))?"),
    re.compile(r"(?P<component>[^\[\]]+) in (?P<system>[A-Za-z0-9 ,]+)"),
)
_BLOOD = frozenset({"Serum", "Plasma", "Blood", "Serum or Plasma", "Serum, Plasma or Blood", "Platelet poor plasma"})


class TermOrigin(IntEnum):
    """How a term leads to a concept."""

    NAME = 0
    SYNONYM = 1
    # A term of a non-standard concept that "Maps to" this one alone.
    MAPPED = 2
    # A drug class, such as ATC's: not standard itself, but its descendants are.
    CLASS = 3
    # A term of a concept that takes several standard ones, or a value, to express: this is one piece of it.
    PARTIAL = 4


def terms_of(names: Iterable[tuple[str, int, int, str, str]]) -> Iterator[tuple[str, int, int, bool]]:
    """Rows of the `term` table, for each name with its concept, origin, domain and vocabulary."""
    for name, concept, origin, domain, vocabulary in names:
        if len(name) > wording.MAX_TERM_LENGTH:
            continue
        term = _without_tag(name)
        # Some vocabularies write every name in capitals, so only a synonym is taken for an abbreviation.
        if key := wording.key(term, domain):
            yield key, concept, origin, origin == TermOrigin.SYNONYM and wording.is_abbreviation(term)
        for implied in _implied_terms(term, domain, vocabulary):
            if key := wording.key(implied, domain):
                yield key, concept, max(origin, TermOrigin.SYNONYM.value), wording.is_abbreviation(implied)


def _implied_terms(name: str, domain: str, vocabulary: str) -> Iterator[str]:
    """What people write for a name, besides the name itself."""
    if vocabulary == "LOINC":
        yield from _laboratory_terms(name)
    elif domain == "Measurement" and (bare := _ACT_OF_MEASURING.sub("", name)) != name:
        yield bare
    elif abbreviated := _ABBREVIATED.fullmatch(name):
        # SNOMED's synonyms of the form "MI - Myocardial infarction".
        short, long = abbreviated.groups()
        if sum(letter.isupper() for letter in short) > 1 and short[0].lower() == long[0].lower():
            yield from (short, long)


def _without_tag(name: str) -> str:
    """SNOMED's full names end in a tag, such as "(disorder)"."""
    return _SEMANTIC_TAG.sub("", name) if name.endswith(")") else name


def _laboratory_terms(name: str) -> Iterator[str]:
    """LOINC's "Creatinine [Mass/volume] in Serum" is "serum creatinine" and "creatinine"; one in urine is neither."""
    bare = _BODY_SURFACE.sub("", _METHOD.sub("", name))
    if not (parts := next(filter(None, (form.fullmatch(bare) for form in _LOINC)), None)):
        yield from {bare} - {name}
        return
    component, system = parts["component"], parts["system"]
    for written in {component, component.removesuffix(".total")}:
        if system in _BLOOD:
            yield written
            yield from (f"{specimen} {written}" for specimen in ("serum", "plasma", "blood"))
        elif system and "clearance" not in written:  # A clearance needs two specimens, and is named by neither.
            yield f"{system} {written}"
        else:
            yield written
