"""The patients as they were on the day of screening, with their facts arranged by name."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cache

from eligo.lexicon.things import find, is_kind_of
from eligo.screening.facts import AGE, BIRTH, SEX, Days, Fact, FactLabel, Patient
from eligo.screening.person import age_of, sex_of

_NOT_OF_MEN = ("Pregnancy", "Breastfeeding")


class Population:
    """`later` counts the facts that are left out, since they are dated after the day of screening."""

    def __init__(self, patients: Sequence[Patient], on: date) -> None:
        self.ids = [patient.id for patient in patients]
        self.later = 0
        self.labels: Counter[FactLabel] = Counter()
        self._on = on
        self._shared = cache(_fact)
        self._relabelled = cache(_relabelled)
        self._facts = [self._of(patient.facts) for patient in patients]

    def by_label(self, first: int, stop: int) -> Mapping[FactLabel, Mapping[int, tuple[Fact, ...]]]:
        """The facts of some of the patients, who are numbered from 0."""
        found: dict[FactLabel, dict[int, tuple[Fact, ...]]] = defaultdict(dict)
        for number, facts in enumerate(self._facts[first:stop]):
            own = defaultdict(list)
            for fact in facts:
                own[fact.label].append(fact)
            for label, listed in own.items():
                found[label][number] = tuple(listed)
        return dict(found)

    def _of(self, recorded: Sequence[Fact]) -> list[Fact]:
        today = self._on.toordinal()
        others = [fact for fact in dict.fromkeys(recorded) if fact.label not in (AGE, BIRTH, SEX)]
        facts = [self._named(fact) for fact in others if not fact.when or (fact.when.first or fact.when.last) <= today]
        self.later += len(others) - len(facts)
        facts += self._personal([fact for fact in recorded if fact.label.type == "Person"])
        self.labels.update({fact.label: 1 for fact in facts})
        return facts

    def _personal(self, facts: Sequence[Fact]) -> Iterator[Fact]:
        if age := age_of(facts, self._on):
            yield self._shared(AGE, *age)
        if sex := sex_of(facts):
            yield self._shared(SEX, sex)
        for name in _NOT_OF_MEN if sex == "male" else ():
            yield self._shared(FactLabel(name), "no (male)", answer=False)

    def _named(self, fact: Fact) -> Fact:
        """A value may finish its name, as "Type 2" under "Diabetes" does."""
        if fact.value.lower() == "undetectable" and find(fact.label.text, "Condition") and not fact.label.type:
            return replace(fact, answer=None)  # As is said of an infection that is treated, but not gone.
        if fact.answer is None and not fact.number and (label := self._relabelled(fact.label, fact.value)):
            return replace(fact, label=label, value="", answer=True)
        return fact


def _fact(label: FactLabel, value: str, when: Days | None = None, answer: bool = True) -> Fact:
    return Fact(label=label, value=value, when=when, answer=answer)


def _relabelled(label: FactLabel, value: str) -> FactLabel | None:
    general = find(label.text.removesuffix(" type"), label.type)
    for words in (value, f"{label.text} {value}") if general and general.type != "Measurement" else ():
        if general and (kind := find(words, general.type)) and kind != general and is_kind_of(kind, general):
            return FactLabel(words, kind.type)
    return None
