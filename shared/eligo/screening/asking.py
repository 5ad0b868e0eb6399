"""What a leaf of the logic asks about a thing, worked out once for all patients."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

from eligo.cohort.trial import Sought, TrialIndex, is_in
from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import Criterion
from eligo.documents.entity import Entity
from eligo.documents.logic import Logic
from eligo.documents.quantities import Count, Dose
from eligo.documents.rules import Rules
from eligo.documents.span import Span
from eligo.lexicon import wording
from eligo.lexicon.things import is_vague
from eligo.meaning.qualifiers import is_unreal, lists_alternatives, tense_of
from eligo.screening.choices import ScreeningChoices
from eligo.screening.facts import Fact, FactLabel, Finding
from eligo.screening.names import FactNames, Name
from eligo.screening.timing import FactPeriod, period_of

# These say when, and yet a date does not settle them: a disease on record today need not be an active one.
_NOT_BY_DATE = frozenset({"active", "recent", "recently"})


class LeafTest(Protocol):
    """Decides one leaf from a patient's facts of these `labels`."""

    @property
    def labels(self) -> Sequence[FactLabel]: ...

    def decide(self, facts: Sequence[Fact]) -> Finding: ...


class Qualifier(NamedTuple):
    """It holds of a fact that says all the words of one of its `ways`."""

    quoted: str
    ways: tuple[frozenset[str], ...]


class TrialContext:
    """A trial, with the patients' names and the user's choices."""

    def __init__(self, trial: TrialIndex, names: FactNames, choices: ScreeningChoices) -> None:
        self.trial, self.names, self.choices = trial, names, choices
        self.rules = Rules(trial.document)
        self.today = choices.on.toordinal()

    @cached_property
    def admitted(self) -> list[tuple[Entity, Name]]:
        """The conditions and treatments that the trial asks for or allows."""
        entities = (e for e in self.trial.document.entities if e.role in ("required", "allowed"))
        return [(e, self.names.of_entity(e)) for e in entities if e.type in ("Condition", "Drug", "Procedure")]

    def words(self, span: Span) -> list[str]:
        return wording.words(clean_text(self.trial.document.text[span[0] : span[1]]))


@dataclass(frozen=True)
class Asked:
    """The leaf is `wanted` if its truth helps to pass."""

    context: TrialContext
    sought: Sought
    wanted: bool

    @classmethod
    def by(cls, context: TrialContext, criterion: Criterion, leaf: Logic, entity: Entity, *, wanted: bool) -> "Asked":
        return cls(context, context.trial.sought(criterion, leaf, entity), wanted)

    @cached_property
    def words(self) -> str:
        value = self.sought.value
        words = self.context.rules.of(replace(self.sought.criterion, logic=self.sought.leaf)).words
        on = value and (value.component or value.scale)
        return f"{words} ({on})" if on and on.lower() not in words.lower() else words

    @cached_property
    def whole(self) -> Name:
        """The thing with its qualifiers, which may have a name of its own: "chronic kidney disease"."""
        entity = self.sought.entity
        return self.context.names.of_words(self.context.rules.qualified(entity), entity.type)

    @cached_property
    def _is_named_whole(self) -> bool:
        is_known = bool(self.whole.ids) and not self.whole.beyond
        is_chosen = "concepts" in self.sought.entity.corrected
        return is_known and not is_chosen and bool(self.sought.unmet) and self.whole.things != self._plain.things

    @cached_property
    def _plain(self) -> Name:
        return self.context.names.of_entity(self.sought.entity)

    @cached_property
    def name(self) -> Name:
        """If its own words are not known, other words for it may be."""
        if self._is_named_whole:
            return self.whole
        if self._plain.ids:
            return self._plain
        return next((name for name in self._other_names(0) if name.things), self._plain)

    @cached_property
    def examples(self) -> list[Name]:
        """Whoever has one of these has the thing."""
        return [*self._other_names(0), *self._other_names(1)]

    def _other_names(self, which: int) -> list[Name]:
        if not any(field in (self.sought.criterion.form or "") for field in ("same=", "like=")):
            return []
        written = self.context.trial.other_words.get(self.sought.leaf.span, ([], []))[which]
        names = (self.context.names.of_words(words, self.sought.entity.type) for words in written)
        is_measured = self.sought.entity.type == "Measurement"
        return [name for name in names if not name.thing or (name.thing.type == "Measurement") == is_measured]

    @cached_property
    def type(self) -> str:
        return self.name.thing.type if self.name.thing else self.sought.entity.type

    @property
    def is_vague(self) -> bool:
        return is_vague(self.name.text)

    @cached_property
    def tense(self) -> str | None:
        sought = self.sought
        return tense_of(self.context.trial.document, sought.criterion, sought.entity, sought.leaf.qualifiers)

    @cached_property
    def period(self) -> FactPeriod:
        return period_of(self.context.trial, self.sought, is_dated_by_onset=self.type in ("Condition", "Procedure"))

    @cached_property
    def qualifiers(self) -> list[Qualifier]:
        return [] if self._is_named_whole else list(self._qualifiers())

    def _qualifiers(self) -> Iterator[Qualifier]:
        context, sought = self.context, self.sought
        if self.name.beyond:
            yield Qualifier(context.trial.quote(*sought.entity.spans), (self.name.beyond,))
        for span in sorted({*sought.leaf.qualifiers, *sought.unmet}):
            words = {word for part in sought.unmet.get(span, ()) for word in context.words(part)}
            words |= _NOT_BY_DATE.intersection(context.words(span))
            if span in sought.unmet or words:
                either = lists_alternatives(context.trial.document.text, span)
                ways = [{word} for word in words] if either else [words or {"?"}]
                yield Qualifier(context.trial.quote(span), tuple(map(frozenset, ways)))

    @cached_property
    def unchecked(self) -> list[str]:
        """What is said of the thing that no fact can show. "At least one" asks no more than having it."""
        amounts = [*self.sought.said(Dose), *(count for count in self.sought.said(Count) if not _is_any(count))]
        apart = (amount for amount in amounts if not is_in((amount.start, amount.end), self.sought.entity.spans))
        return [*self.period.unchecked, *map(self.context.trial.quote, apart)]

    @cached_property
    def outlasts_absence(self) -> bool:
        """Whether the leaf may be true of someone who has not the thing: "suspected", "planned", "at most 2 lines"."""
        text, sought = self.context.trial.document.text, self.sought
        amounts = (*sought.said(Dose), *sought.said(Count), sought.value)
        takes_none = self.wanted and any(amount and amount.high is not None and not amount.low for amount in amounts)
        return takes_none or self.period.ahead or any(is_unreal(text, span) for span in sought.unmet)

    def unsettled(self, name: Name, value: str = "") -> list[str]:
        """The words of the leaf that a fact of this name and value leaves open."""
        if name.key == self.whole.key:
            return [] if self.sought.leaf.qualifiers else self.unchecked
        said = replace(name, text=f"{name.text} {value}") if value else name
        return [q.quoted for q in self.qualifiers if not any(map(said.says, q.ways))] + self.unchecked


def _is_any(count: Count) -> bool:
    is_one = count.low == (0 if count.low_inclusive is False else 1)
    return is_one and count.high is None and not count.per_days
