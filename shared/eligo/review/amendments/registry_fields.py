"""Changes to the registry's structured fields, which an amendment may make without touching the text."""

import math
from collections.abc import Callable, Iterator, Mapping

from eligo.meaning.conflicts import registry_years
from eligo.review.amendments.report import EFFECT_WORDS, Difference, Effect

Field = str | bool | None

# The larger the number, the more people a value admits. None if that is not known.
_BREADTH: Mapping[str, Callable[[Field], float | None]] = {
    "minimum_age": lambda age: -(registry_years(age) or 0),
    "maximum_age": lambda age: registry_years(age) or math.inf,
    "sex": lambda sex: sex in (None, "ALL"),
    "healthy_volunteers": lambda accepted: None if accepted is None else accepted is True,
}


def changed_fields(old: Mapping[str, Field], new: Mapping[str, Field]) -> Iterator[Difference]:
    """None if a version has no fields at all, as a protocol has none."""
    for name in _BREADTH if old and new else ():
        if (before := old.get(name)) != (after := new.get(name)):
            effect, label = _effect(name, before, after), name.replace("_", " ")
            summary = f"{label} {_said(before)} → {_said(after)}: {EFFECT_WORDS[effect]}"
            texts = (f"{label.capitalize()}: {_said(value)}" for value in (before, after))
            yield Difference(change="changed", old=next(texts), new=next(texts), effect=effect, summary=summary)


def _effect(name: str, old: Field, new: Field) -> Effect:
    before, after = _BREADTH[name](old), _BREADTH[name](new)
    if before is None or after is None:
        return "unknown"
    if before == after:
        return "both" if name == "sex" and not before else "none"
    return "wider" if after > before else "narrower"


def _said(value: Field) -> str:
    return "not given" if value is None else ("no", "yes")[value] if isinstance(value, bool) else value.lower()
