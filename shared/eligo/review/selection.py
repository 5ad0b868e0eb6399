"""Words that a person has selected in a passage, and what they can become in a rule."""

from dataclasses import dataclass, replace

from eligo.core.errors import InputError
from eligo.meaning.forms import binding
from eligo.meaning.forms.quoting import Finder, quoted
from eligo.meaning.forms.types import PHRASE_FIELDS, Age, Ask, Has, Leaf, OfSex, Phrase, Range, phrases
from eligo.meaning.passage import Passage
from eligo.meaning.quantities.amount import VALUES, Amount
from eligo.meaning.vocabulary.cues import SEXES
from eligo.review.amounts import read_age, read_limit, read_window
from eligo.review.outline import Part, RuleOutline


@dataclass(frozen=True, slots=True)
class Selection:
    """`at` is where the words begin, if they were selected. Typed ones are looked for from the line on."""

    passage: Passage
    line: int
    words: str
    at: int | None = None

    @property
    def phrase(self) -> Phrase:
        passage, words = self.passage, self.words.strip()
        if not words:
            raise InputError("First select some words of the text, or type them.")
        if self.at is not None and passage.text.startswith(words, self.at):
            first, stop = passage.words.within(self.at, self.at + len(words))
            return (passage.words.span(first, stop),)
        if not (found := Finder(passage).places(words.replace("...", "…"))):
            raise InputError(f"The criterion does not say “{words[:80]}”.")
        return next((place for place in found if place[0][0] >= passage.lines[self.line].start), found[0])

    def thing(self) -> Leaf:
        """With the limit and the window that the words end in. A sex and an age are things too."""
        name, passage = self.phrase, self.passage
        if sex := SEXES.get(quoted(passage.text, name).lower()):
            return OfSex(sex)
        leaf, (start, end) = Has(name), name[-1]
        for amount in reversed(self._amounts()):
            begins = passage.span(amount)[0]
            if amount.sort == "age" and (years := binding.years_of(amount)):
                return Age(years)
            if begins <= start or passage.span(amount)[1] < end or amount.sort not in ("window", *VALUES):
                break
            end = passage.words.ends[amount.first - 1]
            said = (
                {"within": binding.days_of(amount)} if amount.sort == "window" else {"value": binding.range_of(amount)}
            )
            leaf = replace(leaf, name=(*name[:-1], (start, end)), **said)
        return leaf

    def said_of(self, leaf: Leaf | None, field: str) -> Leaf:
        """The leaf with the words as its "name", "value" or "within", or among one of its lists of phrases."""
        if isinstance(leaf, Age) and field == "value":
            return Age(read_age(self.words))
        if not isinstance(leaf, Has):
            raise InputError("That is said of a thing. Choose the part that names one, or add the thing first.")
        if field == "value":
            return replace(leaf, value=self._limit())
        if field == "within":
            found = [days for amount in self._amounts() if (days := binding.days_of(amount))]
            return replace(leaf, within=found[0] if len(found) == 1 else read_window(self.words))
        if field in PHRASE_FIELDS:
            return replace(leaf, **{field: tuple(dict.fromkeys([*getattr(leaf, field), self.phrase]))})  # type: ignore[arg-type]
        return replace(leaf, name=self.phrase)

    def nearest_thing(self, outline: RuleOutline) -> Part:
        things = [(part.leaf, part) for part in outline.root.walk() if isinstance(part.leaf, Has)]
        if len(things) < 2:
            return things[0][1] if things else outline.root
        words = self.phrase[0][0], self.phrase[-1][1]
        return min(things, key=lambda pair: max(words[0] - pair[0].name[-1][1], pair[0].name[0][0] - words[1]))[1]

    def _limit(self) -> Range:
        found = [value for amount in self._amounts() if (value := binding.range_of(amount))]
        return found[0] if len(found) == 1 else read_limit(self.words)

    def _amounts(self) -> list[Amount]:
        """Those that the words touch. A limit or a window may also be typed freely."""
        try:
            start, end = self.phrase[-1]
        except InputError:
            return []
        return [a for a in self.passage.amounts if self.passage.span(a)[0] < end and start < self.passage.span(a)[1]]


def asked(part: Part, passage: Passage, line: int) -> Ask:
    """The stretch of the line that a part quotes, for a person to judge. All of it, if it quotes nothing there."""
    own = passage.lines[line]
    spans = []
    for leaf in (inner.leaf for inner in part.walk() if inner.leaf):
        spans += [span for _, phrase in phrases(leaf) for span in phrase]
        amounts = [binding.age_amounts(passage, leaf.years)[:1]] if isinstance(leaf, Age) else []
        if isinstance(leaf, Has):
            values = binding.value_amounts(passage, leaf.value) if leaf.value else ()
            times = binding.time_amounts(passage, leaf.within) if leaf.within else ()
            amounts = [[a] for some in (values, times) if (a := binding.nearest(passage, leaf.name, some))]
        spans += [passage.span(amount) for some in amounts for amount in some]
    spans = [span for span in spans if own.start <= span[0] < own.end] or [passage.words.span(own.first, own.stop)]
    return Ask(((min(start for start, _ in spans), max(end for _, end in spans)),))
