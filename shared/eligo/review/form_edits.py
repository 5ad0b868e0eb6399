"""Changes to the part of a form that some of the criterion's words point at. Offsets are the passage's."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from eligo.core.errors import InputError
from eligo.documents.entity import Entity, Role
from eligo.meaning.fields.naming import overlap
from eligo.meaning.forms import binding
from eligo.meaning.forms.quoting import Finder
from eligo.meaning.forms.types import Age, Ask, Form, Has, Leaf, Phrase, all_of, leaves, rewrite
from eligo.meaning.passage import Passage
from eligo.meaning.quantities.amount import VALUES, Amount
from eligo.review.amounts import read_age, read_limit
from eligo.review.entity_edits import with_roles


class Draft:
    """`words` must stand once in the line. Without any, all of the line is meant."""

    def __init__(self, passage: Passage, line: int, form: Form, words: str = "") -> None:
        self.form, self._passage, self._line, self._whole = form, passage, line, not words
        start, end = passage.lines[line].start, passage.lines[line].end
        found = [p for p in Finder(passage).places(words) if start <= p[0][0] < end] if words else [((start, end),)]
        if len(found) != 1:
            raise InputError(f"“{words}” occurs {len(found)} times. Give words that occur once")
        self._words = found[0]

    def names(self, mentions: Sequence[Phrase]) -> list[Phrase]:
        """Those of the things that the words touch, else of such `mentions`, else of things whose values they do."""
        things = [leaf for leaf in leaves(self.form) if isinstance(leaf, Has)]
        found = [leaf.name for leaf in things if self._whole or overlap(leaf.name, self._words)]
        found = found or [mention for mention in mentions if overlap(mention, self._words)]
        return list(dict.fromkeys(found or [leaf.name for leaf in things if self._touches_value(leaf)]))

    def named(self, name: Phrase | None, *, placed: bool) -> Phrase:
        """Make the words one thing, whose name says any qualifier among them. A role will follow if it is `placed`."""
        name = name or self._words
        if any(isinstance(leaf, Has) and leaf.name == name for leaf in leaves(self.form)):
            said = () if self._whole else self._words
            self._change([name], lambda x: replace(x, only=tuple(p for p in x.only if not (said and overlap(p, said)))))
            return name
        used = [amount for leaf in leaves(self.form) for amount in self._amounts(leaf)]
        spare = [
            a for a in self._passage.amounts_of(self._line) if a.sort in VALUES and not a.restates and a not in used
        ]
        thing = Has(name, binding.range_of(spare[0]) if len(spare) == 1 else None)
        said = tuple(sorted((*name, *([self._passage.span(spare[0])] if thing.value else []))))
        asked = [leaf for leaf in leaves(self.form) if isinstance(leaf, Ask) and overlap(leaf.words, said)]
        if not (asked or placed):
            raise InputError("the words are a new entity, so give its `role` too")
        self.form = rewrite(self.form, lambda x: thing if x in asked else x) if asked else all_of([self.form, thing])
        return name

    def set_role(self, names: Sequence[Phrase], role: Role) -> None:
        self.form = with_roles(self.form, {Entity(type="", spans=name): role for name in names})

    def set_threshold(self, names: Sequence[Phrase], written: str) -> None:
        """It is read as it would be in a criterion. Without a unit, it keeps the old one."""
        tests = [leaf for leaf in leaves(self.form) if isinstance(leaf, Has | Age)]
        by_value = [leaf for leaf in tests if self._touches_value(leaf)]
        by_name = [leaf for leaf in tests if isinstance(leaf, Has) and leaf.name in names]
        ages = [leaf for leaf in tests if isinstance(leaf, Age)]
        chosen = [leaf for leaf in by_value if leaf in by_name] or by_value or by_name or ages
        ranges = {leaf.value if isinstance(leaf, Has) else leaf.years for leaf in chosen}
        if len(ranges) != 1 or (None in ranges and len(chosen) > 1):
            raise InputError("give in `words` the one threshold, or the one measurement, that is to change")
        old, aged = ranges.pop(), isinstance(chosen[0], Age)
        try:
            new = read_age(written) if aged else read_limit(written)
        except InputError:
            raise InputError(f"{written!r} is not one threshold, such as >= 9 g/dL or 18-65") from None
        if not (aged or new.relative_to or new.unit):
            was = binding.nearest(self._passage, self._words, self._amounts(chosen[0]))
            unit = (old and old.unit) or (was and was.unit) or None
            new = replace(new, unit=unit, relative_to=old.relative_to if old else None)

        def changed(leaf: Leaf) -> Leaf:
            return leaf if leaf not in chosen else replace(leaf, value=new) if isinstance(leaf, Has) else Age(new)

        self.form = rewrite(self.form, changed)

    def set_window(self, names: Sequence[Phrase], days: float) -> None:
        """It takes the place of a time that is counted from some other event."""
        times = [(self._passage.span(a),) for a in self._passage.amounts if a.sort == "window"]

        def timed(leaf: Has) -> Has:
            return replace(leaf, within=days, only=tuple(p for p in leaf.only if not any(overlap(p, t) for t in times)))

        self._change(names, timed)

    def _change(self, names: Sequence[Phrase], change: Callable[[Has], Has]) -> None:
        self.form = rewrite(self.form, lambda x: change(x) if isinstance(x, Has) and x.name in names else x)

    def _amounts(self, leaf: Leaf) -> list[Amount]:
        if isinstance(leaf, Age):
            return binding.age_amounts(self._passage, leaf.years)
        return binding.value_amounts(self._passage, leaf.value) if isinstance(leaf, Has) and leaf.value else []

    def _touches_value(self, leaf: Leaf) -> bool:
        return any(overlap((self._passage.span(amount),), self._words) for amount in self._amounts(leaf))
