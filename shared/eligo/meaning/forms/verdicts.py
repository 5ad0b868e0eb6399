"""Whether two forms of one text admit the same people, found by trying both on made-up patients.

A patient is a set of facts about the things that the reference form names. The other form's leaves are matched to
those things by their words, so where a phrase ends, or in which order leaves stand, makes no difference.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from eligo.core.records import Record
from eligo.meaning.forms.types import (
    Age,
    Ask,
    AtLeast,
    Form,
    Has,
    If,
    Leaf,
    Not,
    OfSex,
    Phrase,
    Range,
    Unsure,
    leaves,
    phrases,
    rewrite,
)

# From best to worst: the same verdict for everyone; "unknown" for some; passes someone who fails; fails someone.
Outcome = Literal["exact", "safe", "admits", "turns_away"]
OUTCOMES: tuple[Outcome, ...] = ("exact", "safe", "admits", "turns_away")

_Fact = tuple[object, ...]
_Patient = dict[_Fact, float]
_FEMALE: _Fact = ("female",)
_ROUNDS = 24


def truth(form: Form, of_leaf: Callable[[Leaf], bool | None]) -> bool | None:
    """Three-valued: None is unknown."""
    match form:
        case Not(inner):
            return None if (answer := truth(inner, of_leaf)) is None else not answer
        case AtLeast(k, forms):
            answers = [truth(inner, of_leaf) for inner in forms]
            return True if answers.count(True) >= k else None if len(answers) - answers.count(False) >= k else False
        case If():
            test, then, otherwise = (truth(part, of_leaf) for part in (form.test, form.then, form.otherwise))
            return then if test or then == otherwise else None if test is None else otherwise
        case Unsure():
            return None
        case _:
            return of_leaf(form)


class _Test(Record, frozen=True):
    """True when each fact lies in its range. A yes is 1 and a no is 0."""

    ranges: tuple[tuple[_Fact, Range], ...]

    def holds(self, patient: _Patient) -> bool:
        return all(patient[fact] in allowed for fact, allowed in self.ranges)


_YES, _NO = Range(1, 1, True, True), Range(0, 0, True, True)


def _characters(*some: Phrase) -> frozenset[int]:
    return frozenset(at for phrase in some for start, end in phrase for at in range(start, end))


class _World:
    """The things that a reference form names, in terms of which any leaf can be tested."""

    def __init__(self, reference: Form, moot: Sequence[Phrase] = ()) -> None:
        named = [(part, phrase, leaf) for leaf in leaves(reference) for part, phrase in phrases(leaf)]
        self._named: list[tuple[str, Phrase, Leaf | None]] = [*named, *(("moot", phrase, None) for phrase in moot)]
        self._own = set(leaves(reference))
        self.valued = {("has", leaf.name) for leaf in self._own if isinstance(leaf, Has) and leaf.value}
        self.valued -= {("has", leaf.name) for leaf in self._own if isinstance(leaf, Has) and not leaf.value}

    def nearest(self, name: Phrase) -> tuple[str, Phrase, Leaf | None]:
        own = _characters(name)
        shares = [len(own & (other := _characters(phrase))) / len(own | other) for _, phrase, _ in self._named]
        return self._named[shares.index(max(shares))] if any(shares) else ("other", name, None)

    def test(self, leaf: Leaf) -> _Test:
        match leaf:
            case Age(years):
                return _Test(((("value", "age"), years),))
            case OfSex(sex):
                return _Test(((_FEMALE, _YES if sex == "female" else _NO),))
            case Has():
                return _Test(tuple(self._ranges(leaf)))
        return _Test(((("ask", leaf.words if isinstance(leaf, Ask) else leaf), _YES),))

    def _ranges(self, leaf: Has) -> Iterator[tuple[_Fact, Range]]:
        part, phrase, meant = ("name", leaf.name, leaf) if leaf in self._own else self.nearest(leaf.name)
        if not isinstance(meant, Has) or part in ("only", "but"):
            yield (part, phrase), _YES
            return
        if part == "same" and not leaf.value:
            leaf = replace(leaf, value=meant.value, only=(*leaf.only, *meant.only))
        yield ("has", meant.name), _YES
        if part == "like":
            yield (part, phrase), _YES
            leaf = replace(leaf, only=(*leaf.only, *meant.only), but=(*leaf.but, *meant.but))
        if leaf.value:
            yield ("value", meant.name, leaf.value.relative_to), leaf.value
        if leaf.within:
            yield ("days", meant.name), Range(None, leaf.within, None, True)
        said = {"only": _characters(leaf.name, *leaf.only), "but": _characters(*leaf.but)}
        for other, words, _ in self._named:
            if other in said and not said[other].isdisjoint(_characters(words)):
                yield (other, words), _YES if other == "only" else _NO


def _choices(tests: Sequence[_Test], always: set[tuple[str, Phrase]]) -> dict[_Fact, list[float]]:
    """Numbers lie on and beside each bound. Days keep clear of a window's end, since a month's length is a custom."""
    ends: dict[_Fact, set[float]] = {}
    for fact, allowed in (pair for test in tests for pair in test.ranges):
        ends.setdefault(fact, set()).update(end for end in (allowed.low, allowed.high) if end is not None)
    choices: dict[_Fact, list[float]] = {}
    for fact, own in ends.items():
        if fact[0] == "days":
            choices[fact] = [0, *(end * share for end in sorted(own) for share in (0.9, 1.1))]
        elif fact[0] == "value":
            levels = (
                all(float(end).is_integer() and abs(end) <= 6 for end in own) and fact[1:] != ("age",) and not fact[-1]
            )
            beside = {end + side * (1 if levels else abs(end) / 30 or 0.01) for end in own for side in (-1, 1)}
            numbers = beside | {end for end in own if end == round(end, 2)}
            choices[fact] = sorted(number for number in numbers if number >= 0 or min(own) < 0)
        else:
            choices[fact] = [1] if fact in always else [0, 1]
    return choices


def _patients(reference: Form, tests: dict[Leaf, _Test], world: _World) -> Iterator[_Patient]:
    """People who only just pass or fail, and each of them with one fact changed."""
    choices, rng = _choices(list(tests.values()), world.valued), random.Random(0)

    def steer(form: Form, passing: bool, patient: _Patient) -> None:
        match form:
            case Not(inner) | Unsure(inner):
                steer(inner, passing != isinstance(form, Not), patient)
            case AtLeast(k, forms):
                for count, inner in enumerate(rng.sample(forms, len(forms)), start=1):
                    steer(inner, count < k + passing, patient)
            case If(test, then, otherwise):
                steer(test, met := rng.random() < 0.5, patient)
                steer(then if met else otherwise, passing, patient)
            case _:
                ranges = tests[form].ranges
                broken = None if passing else rng.choice(ranges)[0]
                for fact, allowed in ranges:
                    fitting = [choice for choice in choices[fact] if (choice in allowed) == (fact != broken)]
                    patient[fact] = rng.choice(fitting or choices[fact])

    for turn in range(min(4 + 2 * len(choices), _ROUNDS)):
        patient = {fact: rng.choice(options) for fact, options in choices.items()}
        steer(reference, turn % 2 == 0, patient)
        yield patient
        yield from (patient | {f: other} for f, options in choices.items() for other in options if other != patient[f])


def _verdict(form: Form, tests: dict[Leaf, _Test], patient: _Patient, *, asking: bool) -> bool | None:
    return truth(form, lambda leaf: tests[leaf].holds(patient) if asking or not isinstance(leaf, Ask) else None)


def compare(form: Form, references: Sequence[Form], moot: Sequence[Phrase] = ()) -> Outcome:
    """The best outcome against any of the references. Testing a `moot` thing is neither right nor wrong."""
    return min((_outcome(form, reference, moot) for reference in references), key=OUTCOMES.index)


def _outcome(form: Form, reference: Form, moot: Sequence[Phrase]) -> Outcome:
    if form == reference:
        return "exact"
    world = _World(reference, moot)

    def judged(leaf: Leaf) -> Leaf | None:
        name = next(phrases(leaf), None)
        return None if name and world.nearest(name[1])[0] == "moot" else leaf

    form = rewrite(form, judged)
    tests = {leaf: world.test(leaf) for leaf in (*leaves(reference), *leaves(form))}
    worst = 0
    for patient in _patients(reference, tests, world):
        given = _verdict(form, tests, patient, asking=False)
        if given is None:
            worst = worst or _verdict(reference, tests, patient, asking=False) is not None
        elif given != _verdict(reference, tests, patient, asking=True):
            if not given:
                return "turns_away"
            worst = 2
    return OUTCOMES[worst]


def decides_nothing(form: Form) -> bool:
    """Nobody passes, or everybody does, though the form tests something. That takes two leaves on one fact."""
    things = [
        leaf.name if isinstance(leaf, Has) else leaf if isinstance(leaf, Ask) else type(leaf) for leaf in leaves(form)
    ]
    if len(set(things)) == len(things):
        return False
    world = _World(form)
    tests = {leaf: world.test(leaf) for leaf in leaves(form)}
    verdicts = (_verdict(form, tests, patient, asking=True) for patient in _patients(form, tests, world))
    first = next(verdicts)
    return first is not None and all(verdict == first for verdict in verdicts)
