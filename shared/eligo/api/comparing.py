"""Counting across trials, in your own process."""

from collections.abc import Iterator, Mapping

from eligo.api.inputs import Trials, annotated
from eligo.comparing import drafts
from eligo.comparing.concepts import ConceptPrevalence, Stances
from eligo.comparing.drafts import COMMON, Comparison
from eligo.comparing.profiles import Profile, profiles_of
from eligo.comparing.thresholds import Limits, Thresholds
from eligo.core.errors import InputError


def thresholds(trials: Trials, measure: str | None = None, *, unit: str | None = None) -> Thresholds:
    """The limits that trials set on a measure, as `eligo thresholds` finds them."""
    return Limits(_profiles(trials)).thresholds(measure, unit)


def concept_prevalence(trials: Trials) -> ConceptPrevalence:
    """The share of trials that require, bar, allow or limit each thing, as `eligo prevalence --concepts` counts it."""
    return Stances(_profiles(trials)).prevalence()


def compare(draft: Trials, peers: Trials, *, common: float = COMMON) -> Comparison:
    """One trial among its peers, as `eligo compare` sets it."""
    if not 0 < common <= 1:
        raise InputError(f"common is a share above 0 and up to 1, not {common!r}.")
    if isinstance(draft, str):
        draft = {"id": "draft", "text": draft}
    elif isinstance(draft, Mapping):
        draft = {"id": "draft", **draft}
    return drafts.compare(drafts.only_one(annotated(draft)), _profiles(peers), common=common)


def _profiles(trials: Trials) -> Iterator[Profile]:
    return profiles_of(annotated(trials))
