"""A leaf that asks whether the patient has, had, takes or underwent something."""

from collections.abc import Sequence
from typing import NamedTuple

from eligo.cohort.trial import TrialIndex
from eligo.documents.scope import Exemption
from eligo.lexicon.things import find
from eligo.screening.asking import Asked
from eligo.screening.facts import Fact, FactLabel, Finding
from eligo.screening.limits import ScreeningLimit, read_level
from eligo.screening.measurements import Measurement
from eligo.screening.names import Name
from eligo.screening.patients.cells import ucum

# For so many days a record shows that a thing goes on: a drug or a habit, and a state that passes.
CURRENT_DAYS, PASSING_DAYS = 90, 31


class _Link(NamedTuple):
    """What the facts of one name say of the leaf.

    A "yes" `shows` the thing or, with a `doubt`, may. A "no" `denies` it. One that is the very thing, and no kind
    of it, `is_whole`: if that is over, so is the thing.
    """

    name: Name
    shows: bool
    doubt: str
    denies: bool
    is_whole: bool


class Presence:
    """The thing's own value must meet `limit`, or else the patient's value on `scale` must."""

    def __init__(self, asked: Asked, limit: ScreeningLimit | None = None, scale: Measurement | None = None) -> None:
        self._asked, self._limit, self._scale = asked, limit, scale
        self._today, self._period, names = asked.context.today, asked.period, asked.context.names
        self._is_passing = bool(asked.name.thing and asked.name.thing.passing)
        self._is_now = asked.tense == "current" or (asked.tense is None and self._is_passing)
        self._fresh_days = PASSING_DAYS if self._is_passing else CURRENT_DAYS
        self._question = f"Ask: {asked.words}?"
        self._exceptions = [
            (exemption, [names.of_entity(asked.context.trial.entities[each]) for each in exemption.entities])
            for exemption in asked.context.trial.exemptions[asked.sought.entity.id]
        ]
        near = names.near(asked.name, asked.whole, *asked.examples)
        links = ((label, self._link(names.of[label])) for label in near)
        self._links = {label: link for label, link in links if link.shows or link.denies}
        self.labels: Sequence[FactLabel] = list({**self._links, **dict.fromkeys(scale.labels if scale else ())})
        self._open: dict[tuple[FactLabel, str], str] = {}
        self._absent = self._when_absent()

    def _link(self, name: Name) -> _Link:
        asked = self._asked
        is_named = name.key == asked.whole.key and (name.things == asked.whole.things or not asked.whole.things)
        said = asked.name.words.union(*(q.ways[0] for q in asked.qualifiers if len(q.ways) == 1))
        is_broader = asked.name.is_a(name)
        denies = is_named or (is_broader and (name.beyond <= said or name.key == asked.name.key))
        examples = (example for example in asked.examples if example.beyond <= name.words)
        if not (is_named or name.is_a(asked.name) or any(map(name.is_a, examples))):
            may_be = (
                (is_broader and not name.beyond) or name.resembles(asked.name) or any(map(name.resembles, examples))
            )
            return _Link(name, may_be, "which may or may not be that", denies, is_whole=False)
        is_excepted, doubt = self._excepted(name)
        return _Link(name, not is_excepted, doubt or self._admitted(name), denies, denies and not is_excepted)

    def _excepted(self, name: Name) -> tuple[bool, str]:
        """Only an exception that merely names kinds of the thing can be known not to apply."""
        trial, doubt = self._asked.context.trial, ""
        for exemption, excepted in self._exceptions:
            if exemption.plain and any(name.is_a(other) and not other.beyond for other in excepted):
                return True, ""
            own = name.words - self._asked.name.words
            is_apart = all(
                _is_other_kind(other, name, self._asked.name) and not own & other.words for other in excepted
            )
            if not (exemption.plain and excepted and is_apart):
                doubt = f"but {_quoted(trial, exemption)} may apply"
        return False, doubt

    def _admitted(self, name: Name) -> str:
        """A cancer trial's bar on "malignancy" is not on its own, whatever the record calls that."""
        asked = self._asked
        if asked.wanted:
            return ""
        criteria, arm = asked.context.trial.document.criteria, asked.sought.criterion.arm
        is_any_cancer = asked.name.thing in (find("cancer"), find("neoplasm"))
        excepted = {entity for exemption, _ in self._exceptions for entity in exemption.entities}
        for entity, own in asked.context.admitted:
            criterion = criteria[entity.criterion or 0]
            if (
                entity.id in excepted
                or criterion is asked.sought.criterion
                or (arm and criterion.arm not in (arm, None))
            ):
                continue
            is_narrower = own.is_a(asked.name) and not (self._period.is_window and asked.name.is_a(own))
            is_related = is_narrower and (name.is_a(own) or own.is_a(name))
            is_diagnosis = (entity.type, entity.role) == ("Condition", "required") and (is_narrower or not own.ids)
            if is_related or (is_any_cancer and is_diagnosis):
                verb = "asks for" if entity.role == "required" else "allows"
                return f"but the trial {verb} {asked.context.trial.quote(*entity.spans)}"
        return ""

    def _when_absent(self) -> Finding:
        """Absence shows nothing where the record would not have the thing, or may have it under other names."""
        asked = self._asked
        is_recordable = asked.type != "Measurement" and not (asked.wanted and asked.type in ("Observation", "Person"))
        is_known = bool(asked.name.things) or not (asked.wanted or asked.qualifiers or asked.is_vague)
        if asked.context.choices.absent == "no" and is_recordable and is_known and not asked.outlasts_absence:
            return Finding(False, f"No record of {asked.words}.")
        return Finding(None, self._question)

    def decide(self, facts: Sequence[Fact]) -> Finding:
        if self._scale is None or not (levels := [fact for fact in facts if fact.label in self._scale.labels]):
            return self._of_facts(facts, self._limit)
        level, others = self._scale.decide(levels), [fact for fact in facts if fact not in levels]
        own, having = self._of_facts(others, self._limit), self._of_facts(others, None)
        # Only those with heart failure are given a NYHA class, but a stage may be of anything.
        is_implied = having is self._absent and self._scale.name.things and not self._asked.qualifiers
        is_disputed = own.truth is not None and own is not self._absent and own.truth != level.truth
        if level.truth is None or ((having.truth or is_implied) and not is_disputed):
            return level
        return own if own.truth is False is level.truth else Finding(None, f"{self._question} {level.because}")

    def _of_facts(self, facts: Sequence[Fact], limit: ScreeningLimit | None) -> Finding:
        """The latest fact of each truth stands for the others."""
        denial = None
        for fact in facts:
            if fact.answer is False and self._links[fact.label].denies and not self._is_stale(fact):
                denial = fact if denial is None or not fact.when or _is_after(fact, denial) else denial
        found: dict[bool | None, tuple[Fact, str]] = {}
        for fact in facts:
            link = self._links[fact.label]
            if fact.answer is False or not link.shows:
                continue
            truth, words = self._of_fact(fact, link, limit)
            if denial and truth is not False and not _is_after(fact, denial):
                denied = self._links[denial.label].name
                is_denied = truth or (link.name.is_a(denied) and denied.beyond <= link.name.words)
                if is_denied and not (self._is_now and _is_after(denial, fact)):
                    return Finding(None, f"{self._question} {fact} disagrees with {denial}.")
            elif (truth is not False or link.is_whole) and (truth not in found or _is_after(fact, found[truth][0])):
                found[truth] = fact, words
        if limit and True in found and False in found:
            return Finding(None, f"{self._question} {found[True][0]} disagrees with {found[False][0]}.")
        for truth in (True, None, False):
            if truth in found:
                fact, words = found[truth]
                return self._concluded(truth, f"{fact}, {words}." if words else f"{fact}.")
        return self._concluded(False, f"{denial}.") if denial else self._absent

    def _concluded(self, truth: bool | None, because: str) -> Finding:
        if truth is None or self._asked.type == "Measurement" or (not truth and self._asked.outlasts_absence):
            return Finding(None, f"{self._question} {because}")
        return Finding(truth, because)

    def _is_stale(self, fact: Fact) -> bool:
        most = PASSING_DAYS if self._is_passing else self._asked.context.choices.stale_after
        return bool(fact.when and self._today - fact.when.last > most)

    def _of_fact(self, fact: Fact, link: _Link, limit: ScreeningLimit | None) -> Finding:
        """Whether this one fact makes the leaf true."""
        truth, words = self._in_time(fact, link.name)
        if truth is False:
            return Finding(False, words)
        if fact.answer is None and not self._shows_by_value(fact, limit):
            return Finding(None, "which is neither yes nor no")
        if link.doubt:
            return Finding(None, link.doubt)
        if limit:
            # A bare 1 may be a "yes" as well as a class.
            is_valued = fact.value and not (fact.answer and fact.number)
            met = limit.met_by(fact) if is_valued else Finding(None, "with no class or value")
            if not met.truth:
                return met
            words = words or met.because
        if (left := self._open.get((fact.label, fact.value))) is None:
            left = self._open[fact.label, fact.value] = " and ".join(self._asked.unsettled(link.name, fact.value))
        if left:
            return Finding(None, f"which leaves open {left}")
        if not self._period.has_lasted(fact, self._today):
            return Finding(None, "which does not show how long ago it began")
        return Finding(truth, words)

    def _shows_by_value(self, fact: Fact, limit: ScreeningLimit | None) -> bool:
        """A stage or a dose does. A bare 2 or 99 may be a code for "no" or "not asked", and a level is no dose."""
        if not fact.number:
            return bool(read_level(fact.value))
        if limit or not fact.unit:
            return fact.number.low > 0 and bool(limit)
        is_level = (ucum(fact.unit) or "").endswith("L") and "/" in fact.unit
        return fact.number.low > 0 and self._asked.type != "Condition" and not is_level

    def _in_time(self, fact: Fact, name: Name) -> Finding:
        asked, today = self._asked, self._today
        is_over = fact.ongoing is False and not (fact.ended and fact.ended.first > today)
        goes_on = fact.ongoing is not None and not is_over
        if self._period.is_window:
            return self._in_window(fact, is_over=is_over, goes_on=goes_on)
        if asked.tense == "past" or (asked.type in ("Procedure", "Device") and not self._is_now):
            return Finding(True, "")
        if is_over:
            return Finding(False, "") if self._is_now else Finding(None, "and it is not said whether the past counts")
        if not (self._is_now or asked.type in ("Drug", "Observation")):
            return Finding(True, "")
        is_fresh = bool(fact.when and today - (fact.when.first or fact.when.last) <= self._fresh_days)
        # A "yes" without a date is of today, except that a diagnosis may be one of long ago.
        is_of_today = not fact.when and (self._is_passing or asked.type != "Condition")
        holds = not name.past and (is_fresh or is_of_today or (goes_on and not self._is_passing))
        return Finding(True, "") if holds else Finding(None, "which may be over")

    def _in_window(self, fact: Fact, *, is_over: bool, goes_on: bool) -> Finding:
        """An old stroke stays "active" on a list of problems, so only a treatment that goes on is in every window."""
        period, is_taken = self._period, self._asked.type != "Condition"
        began = period.holds(*fact.when, self._today) if fact.when else None
        ended = period.holds(*fact.ended, self._today) if fact.ended else None
        if began or (is_taken and (goes_on or ended)):
            return Finding(True, f"within {period.words}")
        may_last = goes_on or fact.ended or (self._asked.type == "Drug" and (is_over or self._asked.wanted))
        if ended is False or (began is False and not may_last):
            return Finding(False, f"before {period.words}")
        return Finding(None, f"which may or may not be within {period.words}" if fact.when else "with no date")


def _is_other_kind(excepted: Name, name: Name, thing: Name) -> bool:
    return bool(excepted.ids) and excepted.is_a(thing) and not (excepted.is_a(name) or name.is_a(excepted))


def _quoted(trial: TrialIndex, exemption: Exemption) -> str:
    return f"the exception {trial.quote((exemption.start, exemption.end))}"


def _is_after(fact: Fact, other: Fact) -> bool:
    """What was only on record by some day is taken to be of that day."""
    return bool(fact.when and other.when and (fact.when.first or fact.when.last) > other.when.last)
