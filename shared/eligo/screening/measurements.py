"""A leaf with a limit or a result, tried on a patient's latest value."""

from collections.abc import Sequence

from eligo.documents.quantities import Result, Value
from eligo.screening.asking import Asked
from eligo.screening.facts import Fact, Finding
from eligo.screening.limits import ScreeningLimit
from eligo.screening.names import Name


def limit_of(asked: Asked, name: Name) -> ScreeningLimit:
    sought = asked.sought
    values = [sought.value] if sought.value else []
    values += (value for value in sought.criterion.values if values and value.restates == sought.leaf.value)
    results = sought.said(Result)
    values = values or [Value(levels=result.levels) for result in results if result.outcome == "class"][:1]
    return ScreeningLimit(values, [result.outcome for result in results if result.outcome != "class"], name.thing)


class Measurement:
    """`name` is what is measured. A value that nobody took is never assumed, whatever is chosen for absent things."""

    def __init__(self, asked: Asked, name: Name) -> None:
        names, self._asked = asked.context.names, asked
        self._limit, self._today, self._period = limit_of(asked, name), asked.context.today, asked.period
        self._stale_after = asked.context.choices.stale_after
        self.name, whole = name, asked.whole if name is asked.name else name
        self.labels = [label for label in names.near(name, whole) if _is_test(names.of[label], name, whole)]
        self._unsettled = {label: self._left_open(names.of[label], name) for label in self.labels}
        # With a window or "history of", any value may be meant, and not only the latest.
        self._looks_back = self._period.is_window or asked.tense == "past"
        self._question = f"Ask: {asked.words}?"

    def _left_open(self, recorded: Name, name: Name) -> str:
        """For a scale beside a condition, that is left to the condition."""
        asked = self._asked
        if name is not asked.name and not (asked.sought.value and asked.sought.value.component):
            return ""
        exemptions = asked.context.trial.exemptions[asked.sought.entity.id]
        excepted = (f"the exception {asked.context.trial.quote((each.start, each.end))}" for each in exemptions)
        return " and ".join((*asked.unsettled(recorded), *excepted))

    def decide(self, facts: Sequence[Fact]) -> Finding:
        facts = [fact for fact in facts if fact.value]
        if not facts:
            return Finding(None, self._question)
        latest = facts if len(facts) == 1 else _latest(facts)
        fact = latest[0]
        truth, words = self._limit.met_by(fact)
        if doubt := self._doubt(truth, latest, facts):
            return Finding(None, f"{self._question} {fact}{doubt}.")
        return Finding(truth, f"{fact}, {words}." if truth is not None else f"{self._question} {fact}, {words}.")

    def _doubt(self, truth: bool | None, latest: Sequence[Fact], facts: Sequence[Fact]) -> str | None:
        fact, period = latest[0], self._period
        if period.is_window:
            if not (fact.when and period.holds(*fact.when, self._today)):
                return f" is not from {period.words}" if fact.when else " has no date"
        elif fact.when and self._today - fact.when.last > self._stale_after and not (truth and self._looks_back):
            return f" is over {self._stale_after:,} days old"
        if truth is None:
            return None
        for other in (self._in_period(facts) if self._looks_back and not truth else latest) if facts[1:] else ():
            if self._limit.met_by(other).truth is not truth:
                return f" disagrees with {other}"
        # A qualifier can only narrow a bar, but a missed requirement may be met "when corrected" or "unless due to".
        if (truth or self._asked.wanted) and (left := self._unsettled[fact.label]):
            is_let_off = truth and self._asked.wanted and left.startswith("the exception")
            return None if is_let_off else f" leaves open {left}"
        return None

    def _in_period(self, facts: Sequence[Fact]) -> list[Fact]:
        return [fact for fact in facts if not fact.when or self._period.holds(*fact.when, self._today) is not False]


def _is_test(recorded: Name, name: Name, whole: Name) -> bool:
    """A fasting glucose is a glucose. A Karnofsky score is a performance status too, but on another scale."""
    if recorded.key == whole.key and whole.key != name.key:
        return not whole.words.intersection(("positive", "negative", "normal", "abnormal"))
    if recorded.beyond - name.beyond or not recorded.is_a(name):
        return False
    one, other = recorded.thing, name.thing
    return not (one and other) or one == other or (one.units == other.units and not (one.levels or other.levels))


def _latest(facts: Sequence[Fact]) -> list[Fact]:
    """Those that may be the latest, which one without a date may always be."""
    newest = max((fact.when.first for fact in facts if fact.when), default=0)
    return [fact for fact in facts if not fact.when or fact.when.last >= newest]
