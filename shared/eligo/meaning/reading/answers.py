"""A labelled form as the answers that the network is taught."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from eligo.meaning.forms import binding
from eligo.meaning.forms.parsing import FormLabel
from eligo.meaning.forms.types import (
    TRUE,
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
from eligo.meaning.passage import Passage
from eligo.meaning.quantities.amount import Amount
from eligo.meaning.reading.layout import JOINS, KINDS, NUMBER_USES, PARTS, PEOPLE, SIGNS, USES, Indices, Spot

# The answer is not known, and teaches nothing.
UNKNOWN = -100


@dataclass(frozen=True, slots=True, kw_only=True)
class Answers:
    """`parts` and `numbers` have a row for each anchor, and `stand_ins` lists the words that would do as well as it.

    `signs` and `joins` are by spot. `lost` counts what the form says and the answers cannot.
    """

    kinds: Indices
    uses: Indices
    anchors: Sequence[int]
    stand_ins: Sequence[Sequence[int]]
    parts: Indices
    numbers: Indices
    spots: Sequence[Spot]
    signs: Indices
    wanted: Sequence[bool]
    joins: Indices
    lost: int


@dataclass(slots=True, eq=False)
class _Test:
    """A leaf with its words. `path` has the join of each node above it, and the branch taken there."""

    leaf: Leaf
    wanted: bool
    test: bool
    path: tuple[tuple[str, int], ...]
    count: int | None
    parts: dict[int, str] = field(default_factory=dict)
    numbers: dict[str, Amount] = field(default_factory=dict)

    def words(self, part: str) -> list[int]:
        return sorted(word for word, own in self.parts.items() if own == part)


def answers_of(label: FormLabel, passage: Passage) -> Answers:
    """For the first of the label's forms that loses least."""
    return min((_answers(form, label.moot, passage) for form in label.forms), key=lambda answers: answers.lost)


def _answers(form: Form, moot: Sequence[Phrase], passage: Passage) -> Answers:
    tests = list(_tests(rewrite(form, lambda leaf: _as_written(leaf, passage))))
    lost = _find_words(tests, passage)
    anchored = _anchored([test for test in tests if test.parts], passage)
    lost += len(tests) - sum(len(group) for group, _ in anchored.values())
    kinds, uses = np.zeros((2, len(passage.words)), dtype=np.int64)
    parts = np.zeros((len(anchored), len(passage.words)), dtype=np.int64)
    numbers = np.zeros((len(anchored), len(passage.amounts)), dtype=np.int64)
    uses[[word for phrase in moot for word in _words(passage, phrase)]] = USES.index("moot")
    spots: dict[Spot, _Test] = {}
    labelled = set(leaves(form))
    for row, (anchor, (group, _)) in enumerate(anchored.items()):
        leaf = group[0].leaf
        kinds[anchor] = KINDS.index(leaf.sex if isinstance(leaf, OfSex) else type(leaf).__name__.lower())
        for test in group:
            for word, part in test.parts.items():
                parts[row, word] = PARTS.index(part)
                uses[word] = USES.index("ask" if isinstance(leaf, Ask) else part)
            for use, amount in test.numbers.items():
                barred = use == "value" and test.wanted and _is_turned(test.leaf, labelled)
                numbers[row, passage.amounts.index(amount)] = NUMBER_USES.index("ceiling" if barred else use)
            spots[Spot(test.numbers[_varying(group)].first if len(group) > 1 else anchor, anchor)] = test
    ordered = [spots[spot] for spot in sorted(spots)]
    return Answers(
        kinds=kinds,
        uses=uses,
        anchors=list(anchored),
        stand_ins=[words for _, words in anchored.values()],
        parts=parts,
        numbers=numbers,
        spots=sorted(spots),
        signs=np.array([_sign(test, passage) for test in ordered], dtype=np.int64),
        wanted=[test.wanted for test in ordered],
        joins=np.array([[_join(a, b) for b in ordered] for a in ordered], dtype=np.int64).reshape(
            len(spots), len(spots)
        ),
        lost=lost,
    )


def _as_written(leaf: Leaf, passage: Passage) -> Form:
    """A range that the text states by its opposite, or as two bounds, in the text's own terms."""
    whole = leaf.years if isinstance(leaf, Age) else leaf.value if isinstance(leaf, Has) else None
    find = binding.age_amounts if isinstance(leaf, Age) else binding.value_amounts

    def stated(value: Range) -> Form | None:
        for own, turned in ((value, False), (value.opposite, True)):
            if own and find(passage, own):
                changed = replace(leaf, value=own) if isinstance(leaf, Has) else Age(own)
                return Not(changed) if turned else changed
        return None

    if whole is None or (found := stated(whole)):
        return leaf if whole is None else found or leaf
    if whole.low is not None and whole.high is not None:
        lower = stated(replace(whole, high=None, high_inclusive=None))
        upper = stated(replace(whole, low=None, low_inclusive=None))
        if lower and upper:
            return AtLeast(2, (lower, upper))
    return leaf


def _is_turned(leaf: Leaf, labelled: set[Leaf]) -> bool:
    """The label has the opposite range."""
    if not isinstance(leaf, Has) or leaf.value is None or leaf.value.opposite is None or leaf in labelled:
        return False
    return replace(leaf, value=leaf.value.opposite) in labelled


def _tests(
    form: Form,
    wanted: bool = True,
    test: bool = False,
    path: tuple[tuple[str, int], ...] = (),
    count: int | None = None,
) -> Iterator[_Test]:
    match form:
        case Not(inner) | Unsure(inner):
            yield from _tests(inner, wanted != isinstance(form, Not), test, path, count)
        case AtLeast(k, forms):
            join = "and" if form.all == wanted else "or"
            for branch, inner in enumerate(forms):
                yield from _tests(inner, wanted, test, (*path, (join, branch)), k if 1 < k < len(forms) else count)
        case If(condition, then, otherwise) if then == TRUE and otherwise != TRUE:
            yield from _tests(If(Not(condition), otherwise), wanted, test, path, count)
        case If(condition, then, otherwise) if otherwise == TRUE and not wanted:
            yield from _tests(AtLeast(2, (condition, Not(then))), True, test, path, count)
        case If(condition, then, otherwise):
            yield from _tests(condition, False, True, (*path, ("else", 0), ("or", 0)), count)
            yield from _tests(then, wanted, test, (*path, ("else", 0), ("or", 1)), count)
            yield from _tests(otherwise, wanted, test, (*path, ("else", 1)), count)
        case _:
            yield _Test(form, wanted, test, path, count)


def _words(passage: Passage, phrase: Phrase) -> list[int]:
    return [word for span in phrase for word in range(*passage.words.within(*span))]


def _find_words(tests: Sequence[_Test], passage: Passage) -> int:
    """Give each leaf its words and amounts, and count the numbers that the text was not found to have."""
    for test in tests:
        for part, phrase in reversed(list(phrases(test.leaf))):
            test.parts |= dict.fromkeys(_words(passage, phrase), "name" if part == "ask" else part)
    taken: set[int] = set()
    lost = 0
    for test in tests:
        if isinstance(test.leaf, Age | OfSex):
            _place_person(test, tests, passage, taken)
        elif isinstance(leaf := test.leaf, Has):
            stated = {"value": leaf.value and binding.value_amounts(passage, leaf.value)}
            stated["within"] = binding.time_amounts(passage, leaf.within) if leaf.within else None
            for use, amounts in stated.items():
                if amount := binding.nearest(passage, leaf.name, amounts or ()):
                    test.numbers[use] = amount
                lost += amounts == []
        if test.count and test.parts:
            counts = [a for a in passage.amounts if a.low == test.count and a.first < min(test.parts)]
            test.numbers |= {"count": counts[-1]} if counts else {}
            lost += not counts
    return lost


def _place_person(test: _Test, tests: Sequence[_Test], passage: Passage, taken: set[int]) -> None:
    """An age or a sex quotes no words, so it takes the free ones that lie nearest to its neighbours in the form."""
    amounts = {a.first: a for a in binding.age_amounts(passage, test.leaf.years)} if isinstance(test.leaf, Age) else {}
    named = (at for at, word in enumerate(passage.words.folded) if PEOPLE.get(word) == test.leaf)
    free = set(amounts or named) - taken
    if not free:
        return
    others = [other for other in tests if other is not test and other.parts]
    closest = max(others, key=lambda other: _shared(test, other), default=None)
    near = min(closest.parts) if closest else 0
    word = min(free, key=lambda at: (max(near - at, 2 * (at - near)), at))
    taken.add(word)
    test.parts = dict.fromkeys(range(word, amounts[word].stop if amounts else word + 1), "name")


def _shared(one: _Test, other: _Test) -> int:
    """The depth at which two leaves meet."""
    return next((depth for depth, (a, b) in enumerate(zip(one.path, other.path, strict=False)) if a != b), 0)


def _varying(group: Sequence[_Test]) -> str:
    """The number by which the leaves of one anchor differ, if each has its own."""
    for use in ("value", "within"):
        if len({test.numbers[use].first for test in group if use in test.numbers}) == len(group):
            return use
    return ""


def _anchored(tests: Sequence[_Test], passage: Passage) -> dict[int, tuple[list[_Test], list[int]]]:
    """By anchor: its leaves, and the words of their name that are theirs alone."""
    alike: dict[object, list[_Test]] = {}
    for test in tests:
        alike.setdefault((type(test.leaf), *(tuple(test.words(p)) for p in ("name", "only", "but"))), []).append(test)
    groups = [g for same in alike.values() for g in ([same] if _varying(same) else [[test] for test in same])]
    users = Counter((word, part) for group in groups for word, part in group[0].parts.items())
    anchored: dict[int, tuple[list[_Test], list[int]]] = {}
    for group in groups:
        test = group[0]
        name, only, but = (
            [w for w in test.words(part) if users[w, part] == 1 and passage.words.folded[w].isalnum()][::-1]
            for part in ("name", "only", "but")
        )
        if not isinstance(test.leaf, Has):
            name = name[::-1] if isinstance(test.leaf, Ask) else test.words("name")
        numbers = [amount.first for use, amount in test.numbers.items() if use != "count"]
        for word in (*name, *only, *but, *numbers, *test.words("name")[::-1]):
            if word not in anchored:
                anchored[word] = group, name if word in name else [word]
                break
    return dict(sorted(anchored.items()))


def _sign(test: _Test, passage: Passage) -> int:
    if test.test:
        return SIGNS.index("if not" if test.wanted else "if")
    return SIGNS.index("turned" if test.wanted == (passage.section == "exclusion") else "plain")


def _join(one: _Test, other: _Test) -> int:
    return UNKNOWN if one is other else JOINS.index(one.path[_shared(one, other)][0])
