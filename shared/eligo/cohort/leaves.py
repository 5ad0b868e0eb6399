"""One leaf of a criterion's logic as a test of a person's records."""

import math
from dataclasses import dataclass, field, replace

from eligo.cohort import measurements
from eligo.cohort.account import Note
from eligo.cohort.choices import MOST_DAYS, CohortChoices
from eligo.cohort.concept_sets import Coding, coding, own_disease, standing_in
from eligo.cohort.measurements import Threshold
from eligo.cohort.nodes import TABLES, AgeRange, ConceptSet, Node, Period, Records, Trait, any_of, negation
from eligo.cohort.periods import timing_of
from eligo.cohort.trial import Doubt, NotComputableError, Sought, TrialIndex, is_chosen, is_in, is_reviewed
from eligo.documents.criterion import Criterion
from eligo.documents.logic import Logic
from eligo.documents.phrasing import phrase_bounds
from eligo.documents.quantities import Bounded, Count, Dose, Result, Value
from eligo.lexicon.omop.linking import Linker
from eligo.lexicon.omop.units import Units
from eligo.lexicon.omop.vocabulary import OmopConcept
from eligo.lexicon.things import Thing, convert, find, is_credible, thing_of
from eligo.meaning.forms.binding import YEARS
from eligo.meaning.qualifiers import counts_occasions

SEXES = {
    "female": Trait(ConceptSet((OmopConcept(8532, "FEMALE", "Gender", "Gender", "Gender", "S", "F"),))),
    "male": Trait(ConceptSet((OmopConcept(8507, "MALE", "Gender", "Gender", "Gender", "S", "M"),))),
}
_YEAR = 360
_REASONS = {
    "no_entity": "names nothing that a record holds",
    "unclear": "is unclear: it was not settled what the criterion asks",
    "mentioned": "is for a person to judge",
    "planned": "lies in the future",
    "other_subject": "is about another person",
}


@dataclass(slots=True)
class RecordTest:
    """`passes` is true of those who pass, and `words` says so. A `lenient` test fails people only for a record."""

    passes: Node
    words: str
    doubts: list[Doubt] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    lenient: bool = False


def of_trait(node: Node, words: str, wanted: bool) -> RecordTest:
    return RecordTest(node, words) if wanted else RecordTest(negation(node), f"not {words}")


def of_age(bounds: Bounded, unit: str | None, wanted: bool) -> RecordTest:
    """OMOP's age is the index year less the year of birth, so an age in months is rounded the way that widens."""
    if (factor := YEARS.get(unit or "a")) is None:
        raise NotComputableError(f"an age is not measured in {unit}")
    low, high = (None if end is None else round(end * factor, 6) for end in (bounds.low, bounds.high))
    if whole := factor == 1 and all(end is None or end % 1 == 0 for end in (low, high)):
        first = None if low is None else int(low) + (bounds.low_inclusive is False)
        last = None if high is None else int(high) - (bounds.high_inclusive is False)
    else:
        first = None if low is None else math.floor(low) if wanted else math.ceil(low) + 1
        last = None if high is None else math.ceil(high) if wanted else math.floor(high) - 1
    if (last is not None and (first or 0) > last) or (not first and last is None):
        raise NotComputableError("an age is known only in whole years")
    words = phrase_bounds(Bounded(low=first, high=last, low_inclusive=True, high_inclusive=True))
    test = of_trait(AgeRange(first, last), f"age {words}", wanted)
    if not whole:
        test.doubts.append(Doubt("more" if wanted else "fewer", "an age is known only in whole years"))
    elif (last if wanted else first) is not None:
        test.notes.append(Note("assumed", "whoever passes the upper age within the index year fails", "narrows"))
    return test


class Leaves:
    def __init__(self, trial: TrialIndex, linker: Linker, units: Units, choices: CohortChoices) -> None:
        self._trial = trial
        self._linker = linker
        self._units = units
        self._choices = choices

    def test(self, criterion: Criterion, leaf: Logic, wanted: bool) -> RecordTest:
        """The test passed by those of whom the leaf is true, if it is `wanted`, and else by the others."""
        trial, entity = self._trial, self._trial.entities.get(leaf.entity or "")
        value = None if leaf.value is None else criterion.values[leaf.value]
        if leaf.op == "sex" and leaf.sex:
            return of_trait(SEXES[leaf.sex], leaf.sex, wanted)
        if leaf.op == "has" and value and value.kind == "age":
            return of_age(value, value.unit, wanted)
        words = trial.quote(leaf.span or (criterion.start, criterion.end))
        if leaf.op == "text" or entity is None:
            raise NotComputableError(f"{words} {_REASONS[leaf.reason or 'no_entity']}")
        if not is_chosen(entity) and (entity.subject != "candidate" or entity.planned):
            raise NotComputableError(f"{words} {_REASONS['planned' if entity.planned else 'other_subject']}")
        test = self._of_sought(trial.sought(criterion, leaf, entity), wanted)
        if (entity.score or 1) < self._choices.min_confidence and not (entity.corrected or is_reviewed(criterion)):
            test.notes.append(Note("unsure", f"the tagger is unsure of {words} ({entity.score:.2f})", "either"))
        return test

    def _of_sought(self, sought: Sought, wanted: bool) -> RecordTest:
        sought, notes = standing_in(self._trial, sought, wanted, self._linker)
        coded = coding(self._trial, sought, wanted, self._linker)
        if coded.concepts.domain in TABLES:
            test = self._of_records(sought, coded, wanted)
        else:
            test = of_trait(Trait(coded.concepts), coded.concepts.name, wanted)
        if coded.waivers:
            history = Period(self._choices.look_back)
            test.passes = any_of([test.passes, *(Records(waiver, history) for waiver in coded.waivers)])
            test.words += f" unless {' or '.join(waiver.name for waiver in coded.waivers)} {history}"
        return replace(test, doubts=coded.doubts, notes=test.notes + notes)

    def _of_records(self, sought: Sought, coded: Coding, wanted: bool) -> RecordTest:
        trial, entity, concepts, doubts = self._trial, sought.entity, coded.concepts, coded.doubts
        quoted, threshold = trial.quote(*entity.spans), self._threshold(sought, coded)
        timing = timing_of(trial, sought, concepts.domain, bool(threshold), wanted, self._choices)
        doubts += timing.doubts
        doubts += [Doubt("fewer", f"planned {quoted} is in no record")] * (entity.id in trial.planned)
        records = Records(concepts, timing.period, days=self._days(sought, doubts, counted=not threshold))
        words = f"{'' if wanted else 'no '}{concepts.name}{f' {threshold.words}' if threshold else ''}"
        words += f"{f' on {records.days} or more days' * (records.days > 1)} {timing.period}"
        words += " (the default)" * timing.assumed
        if threshold:
            passes = measurements.passing(records, threshold, wanted, self._choices)
            return RecordTest(passes, words, notes=self._assumptions(threshold, wanted) + timing.notes, lenient=True)
        if wanted:
            seldom = Note("unsure", f"{quoted} is an observation, which often goes unrecorded", "narrows")
            return RecordTest(records, words, notes=timing.notes + [seldom] * (concepts.domain == "Observation"))
        # A trial may well ask for a thing, and bar the same in the last months.
        if coded.spans == entity.spans and (timing.assumed or (timing.period.earliest or MOST_DAYS) >= _YEAR):
            doubts += own_disease(trial, entity)
        return RecordTest(negation(records), words, notes=timing.notes, lenient=True)

    def _threshold(self, sought: Sought, coded: Coding) -> Threshold | None:
        name = coded.concepts.concepts[0].name
        entity, value, results, domain = sought.entity, sought.value, sought.said(Result), coded.concepts.domain
        if not (said := value or next(iter(results), None)):
            if "Measurement" in (entity.type, domain) and not is_chosen(entity):
                raise NotComputableError(f"no threshold or result was found for {self._trial.quote(*entity.spans)}")
            return None
        quoted, outcomes = self._trial.quote(said), {result.outcome for result in results}
        needs_range = value.relative_to if value else not outcomes <= {"positive", "negative"}
        if domain != "Measurement" and (domain != "Observation" or needs_range or entity.type == "Condition"):
            # A stage or "positive" picks some of those who have it. "Negative" or "grade 1 or less" takes in others.
            among = bool(value.low) if value else outcomes <= {"positive", "abnormal", "high", "class"}
            if not is_in((said.start, said.end), coded.spans):
                coded.doubts.append(Doubt("more" if among else "other", f"a record of {name} does not show {quoted}"))
            return None
        if value:
            coded.doubts += (Doubt("more", f"{self._trial.quote(result)} is not checked") for result in results)
            return self._of_value(sought, value, name, coded.doubts)
        if len(outcomes) > 1 or "class" in outcomes:
            raise NotComputableError(f"{self._trial.quote(*results)} is not recorded as one result")
        return measurements.OUTCOMES[outcomes.pop()]

    def _of_value(self, sought: Sought, value: Value, name: str, doubts: list[Doubt]) -> Threshold:
        quoted = self._trial.quote(value)
        if value.low is None and value.high is None:
            raise NotComputableError(f"{quoted} is not a number")
        if value.levels:
            doubts.append(Doubt("more", f"a recorded number does not tell {', '.join(value.levels)} from other levels"))
        named = thing_of(sought.entity)
        thing = named.thing if named and named.thing.type == "Measurement" else find(name, "Measurement")
        bare = not (value.unit or value.relative_to)
        if value.unit == "{score}" or value.kind == "level":
            value = replace(value, unit=None)
        elif bare and (not thing or len(thing.units) > 1):
            fitting = [unit for unit in (thing.units if thing else ()) if _is_credible(value, unit, thing)]
            if not thing or len({convert(1, unit, thing.units[0], thing) for unit in fitting}) != 1:
                raise NotComputableError(f"{quoted} has no unit, and {name} may be recorded in several")
            value = replace(value, unit=fitting[0])
        elif bare and thing and thing.units == ("%",) and (value.high or value.low or 0) <= 1:
            raise NotComputableError(f"{quoted} has no unit, and may be a fraction or a percentage")
        if value.unit and not _is_credible(value, value.unit, thing):
            doubts.append(Doubt("other", f"{quoted} is not credible for this test, and may be a slip in the unit"))
        if (value.unit or value.relative_to) and value.low == value.high:
            doubts.append(Doubt("other", f"{quoted} is one exact number, and may have lost its sign"))
        restatements = [other for other in sought.criterion.values if other.restates == sought.leaf.value]
        if threshold := measurements.of_value(value, restatements, thing, self._units):
            return threshold
        raise NotComputableError(f"the unit of {quoted} is not among OMOP's")

    def _days(self, sought: Sought, doubts: list[Doubt], counted: bool) -> int:
        """On how many days there must be a record. Records count visits and prescriptions, not episodes or doses."""
        days = 1
        for amount in (*sought.said(Count), *sought.said(Dose)):
            quoted, fewest = self._trial.quote(amount), math.floor(amount.low or 0) + (amount.low_inclusive is False)
            tally = isinstance(amount, Count) and not amount.per_days
            if not (amount.low or fewest):
                doubts.append(Doubt("other", f"the limit {quoted} cannot be checked"))
            elif tally and fewest > 1 and counted and isinstance(amount, Count) and counts_occasions(amount):
                days = max(days, fewest)
                doubts.append(Doubt("more", f"for {quoted}, days with a record are counted"))
            elif not tally or fewest > 1 or amount.high is not None:
                doubts.append(Doubt("more", f"{quoted} is not checked"))
        return days

    def _assumptions(self, threshold: Threshold, wanted: bool) -> list[Note]:
        policies = {"no value": self._choices.missing_measurement}
        if threshold.needs:
            policies[f"no {threshold.needs}"] = getattr(self._choices, f"missing_{threshold.needs}")
        passing, failing = (" or ".join(k for k in policies if policies[k] == policy) for policy in ("pass", "fail"))
        notes = [Note("assumed", f"whoever has {passing} passes", "widens")] if passing else []
        notes += [Note("assumed", f"whoever has {failing} fails", "narrows")] if failing else []
        if self._choices.values == "any" and not wanted:
            notes.append(Note("assumed", "one such value bars, whatever later ones show", "narrows"))
        return notes


def _is_credible(value: Value, unit: str, thing: Thing | None) -> bool:
    return not thing or all(is_credible(end, unit, thing) for end in (value.low, value.high) if end)
