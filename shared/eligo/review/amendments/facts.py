"""The forms of two criteria as tests of the same facts.

Facts whose words differ are taken to be independent, so what is found to be wider is so whatever those words mean.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from eligo.documents.phrasing import phrase_bounds, phrase_number, phrase_value
from eligo.documents.quantities import Value
from eligo.documents.span import Span
from eligo.lexicon.things import convert, is_kind_of
from eligo.meaning.forms.types import TRUE, Form, Has, If, Item, Leaf, Range, all_of, rewrite
from eligo.review.amendments.claims import YES, Claims, Key, RangeTest, ThingClaim, key_of
from eligo.review.amendments.versions import Version
from eligo.review.outline import sure

# The name of a thing, and what is asked of it.
Fact = tuple[Key, Key]


class ClaimedCriterion:
    """A criterion with all that it takes in. Each leaf of `form` is an `Item` that numbers one of `claims`."""

    def __init__(self, version: Version, index: int, *, arm: bool = False) -> None:
        self._version = version
        self.claims: list[ThingClaim] = []
        # The document's stretches that the claims account for.
        self.read: list[Span] = []
        self.form = self._form(index)
        if arm and (name := version.criteria[index].arm):
            self.form = If(
                self._leaf(ThingClaim(tests=(RangeTest(("arm", *key_of(name)), YES, f"only in {name}"),))), self.form
            )

    def _leaf(self, claim: ThingClaim) -> Item:
        self.claims.append(claim)
        return Item(len(self.claims) - 1)

    def _form(self, index: int) -> Form:
        meaning, line = self._version.meaning(index)
        claims = Claims(meaning.passage)

        def resolved(leaf: Leaf) -> Form:
            if isinstance(leaf, Item):
                return self._form(self._version.target(index, leaf))
            return self._leaf(claims.of(leaf))

        form = rewrite(sure(meaning.forms[line]), resolved)
        self.read += map(meaning.family.to_source, claims.read)
        return form


class Facts:
    """In `forms`, each leaf is a `Has` whose name is a fact's number. `tests` has each side's, by fact."""

    def __init__(self, old: ClaimedCriterion, new: ClaimedCriterion) -> None:
        sides = old.claims, [_in_old_terms(claim, old.claims) for claim in new.claims]
        self._claims = [*sides[0], *sides[1]]
        self._numbers: dict[Fact, int] = {}
        self._units: dict[Fact, str | None] = {}
        self.tests: tuple[dict[Fact, list[RangeTest]], ...] = ({}, {})
        self.labels: dict[Fact, str] = {}
        self.forms = [
            rewrite(reading.form, lambda leaf: self._tested(claims[leaf.number], tests))  # type: ignore[union-attr]  # noqa: B023
            for reading, claims, tests in zip((old, new), sides, self.tests, strict=True)
        ]

    def _tested(self, claim: ThingClaim, tests: dict[Fact, list[RangeTest]]) -> Form:
        """Whoever has a thing has each that it is a kind of. A measurement is there whatever its value."""
        measured = all(_has_value(other) for other in self._claims if other.name == claim.name)
        own = [*([] if measured or not claim.name else [RangeTest(("has",), YES, "")]), *claim.tests]
        general = {
            other.name
            for other in self._claims
            if claim.thing and other.thing and not _has_value(claim) and is_kind_of(claim.thing, other.thing)
        }
        forms: list[Form] = []
        for name in (claim.name, *sorted(general - {claim.name})):
            for test in own:
                fact, allowed = self._in_first_unit((name, test.fact), test.allowed, claim)
                number = self._numbers.setdefault(fact, len(self._numbers))
                forms.append(Has(((number, number),), allowed))
                if name == claim.name:
                    tests.setdefault(fact, []).append(test)
                    self.labels.setdefault(fact, claim.label)
        return all_of(forms) if forms else TRUE

    def _in_first_unit(self, fact: Fact, allowed: Range, claim: ThingClaim) -> tuple[Fact, Range]:
        """A number that cannot be converted is another fact."""
        unit, first = allowed.unit, self._units.setdefault(fact, allowed.unit)
        if unit == first:
            return fact, allowed
        if not (unit and first and convert(1, unit, first, claim.thing)):
            return (fact[0], (*fact[1], str(unit))), allowed
        low, high = (
            None if end is None else convert(end, unit, first, claim.thing) for end in (allowed.low, allowed.high)
        )
        return fact, replace(allowed, low=low, high=high, unit=first)

    def only_in(self, side: int) -> list[Fact]:
        return [fact for fact in self.tests[side] if fact not in self.tests[1 - side]]

    def levels(self) -> dict[int, tuple[int, ...]]:
        """By number, for the facts that are a scale's."""
        tests = ((fact, test) for side in self.tests for fact, own in side.items() for test in own)
        return {self._numbers[fact]: test.levels for fact, test in tests if test.levels is not None}

    def changes(self) -> Iterator[str]:
        """In a few words each: "hemoglobin ≥ 10 → ≥ 9 g/dL", "now with gout"."""
        for fact, old in self.tests[0].items():
            if (new := self.tests[1].get(fact)) and set(old) != set(new):
                before, after = ([test for test in a if test not in b] or a for a, b in ((old, new), (new, old)))
                same_unit = len({test.allowed.unit for test in (*before, *after)}) == 1
                yield f"{self._subject(fact, old[0])} {_said(before, unit=not same_unit)} → {_said(after)}".strip()
        for side, words in enumerate(("no longer", "now")):
            own = self.only_in(side)
            whole = {name for name, asked in own if asked == ("has",)}
            for fact in own:
                if fact[0] not in whole or fact[1] == ("has",):
                    tests = self.tests[side][fact]
                    yield f"{words} “{' '.join(filter(None, (self._subject(fact, tests[0]), _said(tests))))}”"

    def _subject(self, fact: Fact, test: RangeTest) -> str:
        return f"{self.labels[fact]} {test.label}".strip() if test.fact[0] == "value" else self.labels[fact]


def _has_value(claim: ThingClaim) -> bool:
    return any(test.fact[0] == "value" for test in claim.tests)


def _in_old_terms(claim: ThingClaim, old: Sequence[ThingClaim]) -> ThingClaim:
    """Under the old version's name for its thing, and with its words divided as they were there."""
    for other in old:
        if claim.words and claim.words == other.words and claim.name != other.name:
            worded = [test for test in other.tests if _qualifies(test)]
            return replace(other, tests=(*worded, *(test for test in claim.tests if not _qualifies(test))))
    if all(claim.name != other.name for other in old):
        for other in old:
            if claim.name in other.other_names or other.name in claim.other_names:
                return replace(claim, name=other.name, thing=other.thing)
    return claim


def _qualifies(test: RangeTest) -> bool:
    return test.fact[0] in ("words", "amount") and test.fact[-1] != "except"


def _said(tests: Sequence[RangeTest], *, unit: bool = True) -> str:
    def one(test: RangeTest) -> str:
        if test.fact[0] == "within":
            return f"within {phrase_number(test.allowed.high or 0)}{' days' * unit}"
        value = Value(start=0, end=0, **asdict(test.allowed))
        return (phrase_value if unit else phrase_bounds)(value) if test.fact[0] == "value" else test.label

    return ", ".join(dict.fromkeys(map(one, tests)))
