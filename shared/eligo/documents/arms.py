"""Which criteria a candidate for each arm of a trial must pass."""

import re
from collections.abc import Sequence

from eligo.documents.criterion import Criterion

_NAME = r"\b(?:[0-9]+[A-Za-z]?|[IVX]+[a-z]?|[A-Z][0-9]*)\b"
_SEVERAL = re.compile(rf"((?i:arm|cohort|group|part|phase|stratum))(?i:s)? ({_NAME}(?:(?:[,/& ]|and|or)+{_NAME})*)")
_SUBSTUDY = re.compile(r"sub-?\s?study|optional", re.IGNORECASE)


def criteria_by_arm(criteria: Sequence[Criterion]) -> dict[str | None, list[int]]:
    """Each arm's indexes, those of the criteria for everyone included. None is the main study, which has no label."""
    named = [{arm.casefold(): arm for arm in _arms(criterion.arm)} for criterion in criteria]
    arms: dict[str | None, str | None] = {key: arm for own in named for key, arm in own.items()}
    # A lone arm or a substudy has criteria on top of those of a main study.
    if (len(arms) < 2 or any(_SUBSTUDY.search(arm or "") for arm in arms)) and not all(named):
        arms = {None: None, **arms}
    return {arm: [index for index, own in enumerate(named) if not own or key in own] for key, arm in arms.items()}


def _arms(label: str | None) -> list[str]:
    """The arms that a label such as "Arms 1, 2 and 3E" names."""
    if not (listed := _SEVERAL.fullmatch(label or "")):
        return [label] if label else []
    return [f"{listed[1].title()} {name}" for name in re.findall(_NAME, listed[2])]
