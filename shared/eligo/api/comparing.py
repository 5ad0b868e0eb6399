"""Counting across trials, in your own process."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from eligo.api.inputs import Trials, annotated
from eligo.comparing import drafts
from eligo.comparing.concepts import ConceptPrevalence, Stances
from eligo.comparing.drafts import COMMON, Comparison
from eligo.comparing.profiles import Profile, profile_of
from eligo.comparing.tables import Found, table_of
from eligo.comparing.thresholds import LimitsByMeasure, Thresholds
from eligo.core.errors import InputError
from eligo.formats.output.rules_output import rules_table


def thresholds(trials: Trials, measure: str | None = None, *, unit: str | None = None) -> Thresholds:
    """The limits that trials set on a measure, as `eligo thresholds` finds them."""
    return LimitsByMeasure(_profiles(trials)).thresholds(measure, unit)


def concept_prevalence(trials: Trials) -> ConceptPrevalence:
    """The share of trials that require, bar, allow or limit each thing, as `eligo prevalence --concepts` counts it."""
    return Stances(_profiles(trials)).prevalence()


def compare(draft: Trials, peers: Trials, *, common: float = COMMON) -> Comparison:
    """One trial among its peers, as `eligo compare` sets it."""
    if not 0 < common <= 1:
        raise InputError(f"common is a share above 0 and up to 1, not {common!r}.")
    document = drafts.only_one(annotated(draft))
    if isinstance(draft, str) or (isinstance(draft, Mapping) and "id" not in draft):
        document = replace(document, id="draft")  # Not "1", which would be taken for the first peer.
    return drafts.compare(document, _profiles(peers), common=common)


def to_rows(found: Found | Trials) -> list[dict[str, Any]]:
    """For a data frame: a result's rows as its CSV has them, or those of trials as `rules-csv` has them."""
    header, rows = table_of(found) if isinstance(found, Found) else rules_table(annotated(found))
    return [dict(zip(header, row, strict=True)) for row in rows]


def _profiles(trials: Trials) -> Iterator[Profile]:
    """A lone string is a path, since nobody counts across one text. Trials that fail are told, and not counted."""
    for position, document in enumerate(annotated(Path(trials) if isinstance(trials, str) else trials)):
        if document.status == "ok":
            yield profile_of(document, position)
        elif document.status == "error":
            warnings.warn(f"Trial {document.id} is not counted. {document.error}", stacklevel=1)
