"""Whether a trial requires, bars, allows or limits a thing, by the logic and not by the section."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from eligo.comparing.limits import phrase_scope
from eligo.comparing.profiles import Profile
from eligo.comparing.topics import AGE, Topic, measure_of, topic_of
from eligo.documents.demands import Demand
from eligo.documents.phrasing import phrase_number, phrase_value
from eligo.lexicon.things import Thing, ancestors, find, get

Verb = Literal["require", "bar", "allow", "limit"]
# The condition that a test's positive result shows. Antibodies to hepatitis B show none: a vaccine leaves them too.
_SHOWS = {
    "HIV antibody": "HIV infection",
    "hepatitis B surface antigen": "hepatitis B",
    "hepatitis C antibody": "hepatitis C",
    "HCV RNA": "hepatitis C",
    "pregnancy test": "pregnancy",
    "human chorionic gonadotropin": "pregnancy",
    "SARS-CoV-2 test": "COVID-19",
}


@dataclass(frozen=True, slots=True)
class Stance:
    """It is `outright` if it is on all of the thing, at any time, for every candidate."""

    verb: Verb
    topic: Topic
    demand: Demand
    outright: bool

    @property
    def words(self) -> str:
        demand = self.demand
        said = [
            "allows" if self.verb == "allow" else "must have" if demand.wanted else "must not have",
            demand.words,
            demand.value and phrase_value(demand.value),
            demand.outcome not in demand.qualifiers and demand.outcome and f"({demand.outcome})",
            demand.days is not None and phrase_days(demand.days),
        ]
        return " ".join(part for part in said if part) + phrase_scope(demand)


def phrase_days(days: float) -> str:
    return f"in the last {phrase_number(days)} day{'s' * (days != 1)}"


def stances_of(profile: Profile) -> Iterator[Stance]:
    for demand in profile.demands:
        yield from stances_in(demand)
    for allowance in profile.allowances:
        if allowance.entity and (topic := topic_of(allowance.entity)):
            yield Stance("allow", topic, allowance, topic.exact)


def stances_in(demand: Demand) -> Iterator[Stance]:
    """A measurement with a number or a result is limited: "haemoglobin < 9" under Exclusion bars no haemoglobin."""
    if demand.kind == "age" and demand.necessary and not demand.only_for:
        yield Stance("limit", AGE, demand, demand.for_everyone)
    if demand.entity is None:
        return
    topic, measure = topic_of(demand.entity), measure_of(demand)
    is_test = _is_measurement(topic, demand.entity.type)
    if measure and (is_test or (measure.thing and measure.thing.levels)):
        yield Stance("limit", measure, demand, demand.for_everyone)
    if topic is None or (is_test and demand.value):
        return
    answered = demand.outcome in ("positive", "negative")
    shown = _shown_by(topic.thing) if answered or not (demand.outcome or demand.wanted) else None
    if is_test and demand.outcome and not shown:
        yield Stance("limit", topic, demand, demand.for_everyone)
        return
    if shown:
        topic = Topic.of(shown)
    turned = demand.outcome == "negative" and (shown or not (topic.thing and topic.thing.type in ("Procedure", "Drug")))
    # A test's date and specimen narrow the test, and not what it shows.
    narrowed = not shown and (len(demand.qualifiers) > answered or demand.days is not None or demand.value is not None)
    outright = demand.for_everyone and topic.exact and not narrowed and not demand.exceptions
    yield Stance("require" if demand.wanted != bool(turned) else "bar", topic, demand, outright)


def counted_under(topic: Topic) -> frozenset[str]:
    """Its id, and those of all that it is a kind of."""
    return ancestors(topic.thing) if topic.thing else frozenset({topic.id})


def _is_measurement(topic: Topic | None, entity_type: str) -> bool:
    return (topic.thing.type if topic and topic.thing else entity_type) == "Measurement"


@cache
def _shown_by(test: Thing | None) -> Thing | None:
    above = (thing.name for each in (ancestors(test) if test else ()) if (thing := get(each)))
    return next((find(_SHOWS[name], "Condition") for name in above if name in _SHOWS), None)
