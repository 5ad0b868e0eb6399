"""The share of trials that require, bar, allow or limit each thing, its kinds included."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import get_args

from eligo.comparing.evidence import Evidence, tally
from eligo.comparing.profiles import Profile
from eligo.comparing.stances import Stance, Verb, counted_under, stances_of
from eligo.comparing.topics import AGE, Topic
from eligo.lexicon.things import find, is_vague
from eligo.lexicon.things.table import table

VERBS: tuple[Verb, ...] = get_args(Verb)


@dataclass(frozen=True, slots=True, kw_only=True)
class Share:
    """Of the `trials`, so many do it `outright`, and in so many every reading that says so is `doubtful`."""

    trials: int
    share: float
    outright: int
    doubtful: int
    ids: tuple[str, ...] = field(repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class ConceptShares:
    """`trials` do any of the four, and `named` name the thing itself. Words of no known thing have no `type`."""

    id: str
    name: str
    type: str | None
    trials: int
    named: int
    require: Share
    bar: Share
    allow: Share
    limit: Share


@dataclass(frozen=True, slots=True, kw_only=True)
class ConceptPrevalence:
    """Among `trials`, the commonest first. This is also the JSON's shape."""

    trials: int
    concepts: tuple[ConceptShares, ...]
    format_version: int = 1

    def _repr_html_(self) -> str:
        """Jupyter shows this."""
        from eligo.comparing.tables import as_html

        return as_html(self)

    def about(self, words: str) -> "ConceptPrevalence":
        """Only the thing that these words name in any spelling, and then those whose names hold them."""
        if not (words := words.strip()):
            return self
        thing = find(words)
        holding = [row for row in self.concepts if words.casefold() in row.name.casefold()]
        named = [row for row in self.concepts if thing and row.id == thing.id]
        return replace(self, concepts=(*named, *(row for row in holding if row not in named)))


class Stances:
    """Every stance of some trials, under its thing and under all that this is a kind of."""

    def __init__(self, profiles: Iterable[Profile] = ()) -> None:
        self.total = 0
        self.topics: dict[str, Topic] = {}
        self._named: dict[tuple[str, Verb], list[Evidence]] = defaultdict(list)
        self._of_kinds: dict[tuple[str, Verb], list[Evidence]] = defaultdict(list)
        for profile in profiles:
            self.add(profile)

    def add(self, profile: Profile) -> None:
        self.total += 1
        if profile.ages != (None, None):
            self._count(AGE, "limit", Evidence.of(profile, (), "the registry's ages"))
        for stance in stances_of(profile):
            self._count(stance.topic, stance.verb, evidence_of(profile, stance))

    def _count(self, topic: Topic, verb: Verb, evidence: Evidence) -> None:
        self.topics.setdefault(topic.id, topic)
        self._named[topic.id, verb].append(evidence)
        in_part = replace(evidence, outright=False) if evidence.outright else evidence
        for above in counted_under(topic) - {topic.id}:
            self._of_kinds[above, verb].append(in_part)

    def named(self, topic_id: str, verb: Verb) -> list[Evidence]:
        """For the thing itself."""
        return self._named.get((topic_id, verb), [])

    def evidence(self, topic_id: str, verb: Verb) -> list[Evidence]:
        """For the thing and its kinds."""
        return [*self.named(topic_id, verb), *self._of_kinds.get((topic_id, verb), ())]

    def prevalence(self) -> ConceptPrevalence:
        """MeSH's and Mondo's broad headings are left out, unless a trial names them."""
        above = (table()[each] for each, _ in self._of_kinds if each in table())
        topics = {thing.id: Topic.of(thing) for thing in above if not is_vague(thing.name)} | self.topics
        rows = sorted(map(self._shares, topics.values()), key=lambda row: (-row.trials, row.name, row.id))
        return ConceptPrevalence(trials=self.total, concepts=tuple(rows))

    def _shares(self, topic: Topic) -> ConceptShares:
        found = [self.evidence(topic.id, verb) for verb in VERBS]
        require, bar, allow, limit = map(self._share, found)
        return ConceptShares(
            id=topic.id,
            name=topic.name,
            type=topic.thing.type if topic.thing else None,
            trials=len({each.position for evidence in found for each in evidence}),
            named=len({each.position for verb in VERBS for each in self.named(topic.id, verb)}),
            require=require,
            bar=bar,
            allow=allow,
            limit=limit,
        )

    def _share(self, evidence: list[Evidence]) -> Share:
        counted = tally(evidence)
        return Share(
            trials=len(counted.ids),
            share=len(counted.ids) / self.total,
            outright=counted.outright,
            doubtful=counted.doubtful,
            ids=counted.ids,
        )


def evidence_of(profile: Profile, stance: Stance) -> Evidence:
    demand = stance.demand
    return Evidence.of(profile, [demand.criterion], stance.words, outright=stance.outright, doubtful=demand.doubtful)
