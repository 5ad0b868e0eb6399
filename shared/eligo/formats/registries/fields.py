"""A trial's structured fields and its two sections, however a registry spells them."""

import re
from collections.abc import Collection, Iterable, Mapping

from eligo.core.regexes import regex
from eligo.documents.criterion import Section
from eligo.documents.document import Document
from eligo.documents.splitting.markers import read_marker
from eligo.formats.names import plain_name

_NOT_GIVEN = {"", "n/a", "na", "nan", "none", "null", "-", "\\n", "not applicable", "not specified", "not stated"}
_SEXES = {
    **dict.fromkeys(("all", "both", "any", "femaleyesmaleyes", "bothmalesandfemales", "bothmaleandfemale"), "ALL"),
    **dict.fromkeys(("maleandfemale", "femaleandmale", "malefemale", "femalemale"), "ALL"),
    **dict.fromkeys(("female", "females", "f", "women", "femaleyesmaleno"), "FEMALE"),
    **dict.fromkeys(("male", "males", "m", "men", "femalenomaleyes"), "MALE"),
}
_ANSWERS = {
    **dict.fromkeys(("acceptshealthyvolunteers", "yes", "y", "true", "t", "1"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0"), False),
}
_CODED: Mapping[str, Mapping[str, str | bool]] = {"sex": _SEXES, "healthy_volunteers": _ANSWERS}
# Japan's registers write ">= 20age old" and "20years-old".
_AGE = regex(
    r"(?:[<>]=?|[≤≥])? ?(?P<number>[0-9]{1,4}(?:[.,][0-9]{1,2})?) ?"
    r"(?:(?:(?P<unit>year|month|week|day|hour|minute)(?:s|\(s\))?|y|yrs?|age)(?:[- ]old)?)?(?P<open>\+)?",
    re.IGNORECASE,
)
_NO_AGE = regex(r"no (?:limit|m[a-z]+mum age)|-[0-9]+ .*|[0-9]+ (?:n/a|no limit|not stated).*", re.IGNORECASE)
_OLDEST = 150
_SECTIONS: Mapping[str, Section] = {
    **dict.fromkeys(("inclusion", "inclusions", "include", "incl", "inc", "in", "i", "ic"), "inclusion"),
    **dict.fromkeys(("exclusion", "exclusions", "exclude", "excl", "exc", "ex", "e", "ec"), "exclusion"),
    "noninclusion": "exclusion",
    "unknown": "unknown",
}
_OWN_HEADING = regex(r"\s*(inclusion|exclusion) criteria:", re.IGNORECASE)


def trial_document(id: str, text: str, fields: Mapping[str, str | bool | None], place: str) -> Document:
    """A document whose `registry` is spelled as the v2 API spells it, whichever layout the fields come from."""
    registry: dict[str, str | bool] = {}
    warnings = []
    for name, given in fields.items():
        value = " ".join(str(given).replace("<br>", " ").split())
        if value.casefold() in _NOT_GIVEN:
            continue
        known = _CODED[name].get(plain_name(value)) if name in _CODED else _age(value, upper=name == "maximum_age")
        if known is None:
            warnings.append(f"{place}: {name} is left out, as {value[:60]!r} is not a value that the registry uses.")
        elif known != "":
            registry[name] = known
    return Document(id=id.strip(), text=text, registry=registry, warnings=tuple(warnings))


def _age(value: str, *, upper: bool) -> str | None:
    """Empty for a way of saying that there is no limit. A bare number is years."""
    found = _AGE.fullmatch(value)
    if not found:
        return "" if _NO_AGE.fullmatch(value) else None
    number, unit = float(found["number"].replace(",", ".")), (found["unit"] or "year").title()
    if upper and (found["open"] or not number or (unit == "Year" and number > _OLDEST)):
        return ""
    is_plural = number != 1 or value.lower().endswith("s")
    return f"{number:g} {unit}{'s' * is_plural}"


def ages_of_bands(bands: Collection[int]) -> dict[str, str]:
    """The limits that the EU's age bands imply. Each is given by its first year: 0, 18 or 65."""
    if not bands:
        return {}
    oldest = {0: "17 Years", 18: "64 Years"}.get(max(bands), "")
    return {"minimum_age": f"{min(bands)} Years" if min(bands) else "", "maximum_age": oldest}


def section_named(value: str) -> Section | None:
    """What a cell such as "Exclusion criteria" or "INCL" says."""
    return _SECTIONS.get(re.sub(r"^(?:key|main)|criteri(?:a|on)$", "", plain_name(value)))


def section_of(cells: Mapping[str, str]) -> Section | None:
    """What a row says, in whichever column."""
    if named := section_named(cells.get("section", "")) or section_named(cells.get("kind", "")):
        return named
    for field in ("is_inclusion", "is_exclusion"):
        if (answer := _ANSWERS.get(cells.get(field, "").strip().casefold())) is not None:
            return "inclusion" if answer == (field == "is_inclusion") else "exclusion"
    return None


def joined_sections(inclusion: str, exclusion: str) -> str:
    """The two under the registry's headings, which a part may have already."""
    parts = []
    for section, part in (("inclusion", inclusion), ("exclusion", exclusion)):
        own = _OWN_HEADING.match(part)
        if own and own[1].lower() == section:
            parts.append(part)
        elif part.strip():
            parts.append(f"{section.capitalize()} Criteria:\n\n{part}")
    return "\n\n".join(parts)


def bulleted(criteria: Iterable[str]) -> str:
    """A list with an item for each, which keeps its own number or bullet and has its further lines under it."""
    items = []
    for text in filter(None, map(str.strip, criteria)):
        marker = read_marker(text, 0, len(text))
        items.append(("" if marker and not marker[0].doubtful else "- ") + "\n    ".join(text.splitlines()))
    return "\n".join(items)
