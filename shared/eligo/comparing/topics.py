"""What a test is about, so that its spellings count together."""

import re
from dataclasses import dataclass
from functools import lru_cache

from eligo.documents.demands import Demand
from eligo.documents.entity import Entity
from eligo.lexicon import wording
from eligo.lexicon.things import Thing, find, is_vague, thing_of

_BRACKETS = re.compile(r" ?\(([^()]*)\)")


@dataclass(frozen=True, slots=True)
class Topic:
    """Words that name no known `thing` count with the same words. Unless `exact`, they name a part of the thing."""

    id: str
    name: str
    thing: Thing | None = None
    exact: bool = True

    @classmethod
    def of(cls, thing: Thing, *, exact: bool = True) -> "Topic":
        return cls(thing.id, thing.name, thing, exact)


AGE = Topic("(age)", "age")


@lru_cache(50_000)
def topic_of(entity: Entity) -> Topic | None:
    """None for words that name nothing alone, such as "disease" and "women"."""
    if named := thing_of(entity):
        return None if is_vague(named.thing.name) else Topic.of(named.thing, exact=named.exact)
    if entity.corrected and entity.concepts:
        return Topic(entity.concepts[0].id, entity.concepts[0].name)
    if _BRACKETS.search(entity.text) and not entity.corrected:
        parts = (_BRACKETS.sub("", entity.text), *_BRACKETS.findall(entity.text))
        if thing := next(filter(None, (find(part, entity.type) for part in parts)), None):
            return Topic.of(thing, exact=False)
    return None if entity.type == "Person" or is_vague(entity.text) else Topic(wording.key(entity.text), entity.text)


def measure_of(demand: Demand) -> Topic | None:
    """What the number measures: "heart failure, NYHA III" is on NYHA's scale, and "160/100" is two pressures."""
    if demand.kind == "age":
        return AGE
    if demand.value is None or demand.entity is None:
        return None
    topic, value = topic_of(demand.entity), demand.value
    if topic and topic.thing is None:  # The number says that it is measured, whatever type the tagger gave it.
        topic = named if (named := measure_named(topic.name)).thing else topic
    if value.component and (pressure := find(f"{value.component} blood pressure", "Measurement")):
        return Topic.of(pressure)
    if value.scale is None or (topic and topic.thing and topic.thing.levels):
        return topic
    if (scale := find(value.scale, "Measurement")) and scale.levels:
        return Topic.of(scale)
    if topic is None or (scale and scale == topic.thing):
        return topic
    return Topic(f"{topic.id} {value.scale}", f"{topic.name} {value.scale}")


@lru_cache(50_000)
def measure_named(name: str) -> Topic:
    """The measure that a user means."""
    if wording.key(name) in ("age", "ages"):
        return AGE
    thing = find(name, "Measurement") or find(name, "Drug")
    return Topic.of(thing) if thing else Topic(wording.key(name), name)
