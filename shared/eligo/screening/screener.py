"""Every check on every patient, and the ranking.

A check's tree is evaluated once for each way in which its tests come out, however many patients there are.
Results are given out for a trial or for some patients at a time, so memory does not grow with the pairs.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eligo.cohort.trial import TrialIndex, is_sound
from eligo.documents.arms import criteria_by_arm
from eligo.documents.document import Document
from eligo.lexicon.omop.linking import Linker
from eligo.screening.asking import LeafTest, TrialContext
from eligo.screening.checks import BESIDE_THE_TEXT, Checks, CriterionCheck, Question
from eligo.screening.choices import ScreeningChoices
from eligo.screening.evaluating import evaluate
from eligo.screening.facts import Fact, FactLabel, Finding, Patient
from eligo.screening.names import FactNames
from eligo.screening.patients.cells import ucum
from eligo.screening.population import Population
from eligo.screening.results import CriterionVerdict, PatientVerdict, Unmatched, Verdict

ByLabel = Mapping[FactLabel, Mapping[int, tuple[Fact, ...]]]
# Costs add up to a rank. A doubtful criterion that fails as it was read costs a little more than another unknown one.
_FAILS, _UNKNOWN, _MAY_FAIL = 2**40, 2**20, 1
_PAIRS_AT_ONCE = 50_000
_AS_READ = {True: "As read, it passes: ", False: "As read, it fails: ", None: ""}
_MAIN_STUDY = "main study"


@dataclass(frozen=True, slots=True)
class CheckedTrial:
    """Each arm lists places in `checks`. A trial without arms has one, named None."""

    id: str
    checks: Sequence[CriterionCheck]
    arms: Mapping[str | None, Sequence[int]]


class Ranking(NamedTuple):
    """The ranked results of one trial or one patient. `counts` are of all its results, even beyond the `top`."""

    name: str
    results: Sequence[PatientVerdict]
    counts: Mapping[Verdict, int]


class Screener:
    def __init__(
        self,
        documents: Iterable[Document],
        patients: Sequence[Patient],
        choices: ScreeningChoices,
        linker: Linker | None = None,
    ) -> None:
        self.choices, self.warnings, self.failed = choices, list[str](), list[str]()
        self._population = population = Population(patients, choices.on)
        self._names = FactNames(list(population.labels), linker)
        self._units = {fact.unit for patient in patients for fact in patient.facts}
        self._unrated: list[str] = []
        self._remarks: list[str] = []
        self.trials = [self._checked(document) for document in _with_distinct_ids(documents)]
        self.by = choices.by or ("patient" if len(self.trials) > len(patients) else "trial")
        self.pairs = len(self.trials) * len(patients)
        if self._unrated and choices.min_confidence:
            self.warnings.append(
                f"{self._unrated[0]}{f' and {len(self._unrated) - 1:,} more' * bool(self._unrated[1:])}: annotated "
                "before readings had a confidence, so all is left to check. Annotate again, or accept the criteria."
            )
        if population.later:
            self.warnings.append(f"Facts dated after {choices.on} are left out: {population.later:,}.")
        self.warnings += self._remarks

    def _checked(self, document: Document) -> CheckedTrial:
        if problem := _problem(document):
            self.failed.append(f"{document.id}: {problem}")
            check = CriterionCheck(BESIDE_THE_TEXT, "The whole trial", "unknown")
            check.tree = check.leaf(Question(f"Check this: {problem}"))
            return CheckedTrial(document.id, [check], {None: [0]})
        self._remarks += (f"{document.id}: {warning}" for warning in document.warnings)
        if any(criterion.confidence is None for criterion in document.criteria):
            self._unrated.append(document.id)
        builder = Checks(TrialContext(TrialIndex(document), self._names, self.choices))
        alone = [index for index, criterion in enumerate(document.criteria) if criterion.part_of is None]
        checks, places = [builder.of(index) for index in alone], {index: at for at, index in enumerate(alone)}
        arms = {arm: [places[i] for i in own if i in places] for arm, own in criteria_by_arm(document.criteria).items()}
        for own in arms.values():
            if beside := builder.beside([checks[at] for at in own]):
                own.insert(0, len(checks))
                checks.append(beside)
        return CheckedTrial(document.id, checks, arms)

    @property
    def unmatched(self) -> Unmatched:
        """Names are in the order of how many patients have them."""
        tests = (test for trial in self.trials for check in trial.checks for test in check.tests)
        used = set(chain.from_iterable(test.labels for test in tests))
        labels = (label for label, _ in self._population.labels.most_common() if label.type != "Person")
        names = dict.fromkeys(label.text for label in labels if label not in used and not self._names.of[label].ids)
        units = (unit for unit in self._units if ucum(unit) is None and not unit.upper().endswith(("ULN", "LLN")))
        return Unmatched(tuple(names), tuple(sorted(units)))

    def groups(self) -> Iterator[Ranking]:
        ids = self._population.ids
        if self.by == "trial":
            facts = self._population.by_label(0, len(ids))
            yield from (self._group(trial.id, *_screened(trial, ids, facts)) for trial in self.trials)
            return
        step = max(1, _PAIRS_AT_ONCE // max(1, len(self.trials)))
        for first in range(0, len(ids), step):
            some, facts = ids[first : first + step], self._population.by_label(first, first + step)
            screened = [_screened(trial, some, facts) for trial in self.trials]
            for at, patient in enumerate(some):
                yield self._group(
                    patient, [results[at] for results, _ in screened], [costs[at] for _, costs in screened]
                )

    def _group(self, name: str, results: Sequence[PatientVerdict], costs: Sequence[int]) -> Ranking:
        ranked = sorted(range(len(costs)), key=costs.__getitem__)[: self.choices.top]
        verdicts = [result.verdict for result in results]
        counts: dict[Verdict, int] = {verdict: verdicts.count(verdict) for verdict in ("pass", "unknown", "fail")}
        return Ranking(name, [results[at] for at in ranked], counts)


def _with_distinct_ids(documents: Iterable[Document]) -> Iterator[Document]:
    seen: set[str] = set()
    for document in documents:
        numbered = chain([document.id], (f"{document.id} ({number})" for number in count(len(seen) + 1)))
        seen.add(own := next(name for name in numbered if name not in seen))
        yield replace(document, id=own)


def _problem(document: Document) -> str | None:
    if document.status == "error":
        return document.error or "it could not be read."
    if not document.criteria:
        return "it has no criteria."
    return None if is_sound(document) else "its logic points at things that are not there. Annotate it again."


def _screened(trial: CheckedTrial, ids: Sequence[str], facts: ByLabel) -> tuple[list[PatientVerdict], list[int]]:
    columns, costs = zip(*(_column(check, facts, len(ids)) for check in trial.checks), strict=True)
    names = list(trial.arms)
    totals = np.array([sum((costs[at] for at in own), np.zeros(len(ids), np.int64)) for own in trial.arms.values()])
    rows = [list(zip(*(columns[at] for at in own), strict=True)) or [()] * len(ids) for own in trial.arms.values()]
    least, results = totals.min(0).tolist(), []
    for at, (best, cost) in enumerate(zip(totals.argmin(0).tolist(), least, strict=True)):
        arms = None
        if names != [None]:
            arms = {name or _MAIN_STUDY: _verdict(own) for name, own in zip(names, totals[:, at].tolist(), strict=True)}
        to_check, arm = cost % _FAILS // _UNKNOWN, arms and (names[best] or _MAIN_STUDY)
        results.append(PatientVerdict(ids[at], trial.id, _verdict(cost), to_check, rows[best][at], arm or None, arms))
    return results, least


def _verdict(cost: int) -> Verdict:
    return "fail" if cost >= _FAILS else "unknown" if cost else "pass"


def _column(check: CriterionCheck, facts: ByLabel, size: int) -> tuple[list[CriterionVerdict], NDArray[np.int64]]:
    unrecorded = [test.decide(()) for test in check.tests]
    findings: dict[int, list[Finding]] = defaultdict(unrecorded.copy)
    for leaf, test in enumerate(check.tests):
        for patient, finding in _findings(test, facts):
            findings[patient][leaf] = finding
    judge = _judge(check)
    usual, usual_cost = judge(tuple(unrecorded))
    verdicts, costs = [usual] * size, [usual_cost] * size
    for patient, own in findings.items():
        verdicts[patient], costs[patient] = judge(tuple(own))
    return verdicts, np.array(costs, np.int64) if findings else np.full(size, usual_cost, np.int64)


def _findings(test: LeafTest, facts: ByLabel) -> Iterator[tuple[int, Finding]]:
    bearing: dict[int, tuple[Fact, ...]] = {}
    for label in test.labels:
        more = facts.get(label, {})
        bearing |= {patient: bearing.get(patient, ()) + own for patient, own in more.items()} if bearing else more
    return zip(bearing, map(cache(test.decide), bearing.values()), strict=True)


def _judge(check: CriterionCheck) -> Callable[[tuple[Finding, ...]], tuple[CriterionVerdict, int]]:
    """From the findings of the check's tests to its verdict and its cost in a ranking."""

    @cache
    def outcome(truths: tuple[bool | None, ...]) -> tuple[Verdict, int, str, Sequence[int]]:
        truth, leaves = evaluate(check.tree, truths)
        if check.doubt:
            return "unknown", _UNKNOWN + _MAY_FAIL * (truth is False), f"{check.doubt} {_AS_READ[truth]}", leaves
        cost = _UNKNOWN if truth is None else 0 if truth else _FAILS
        return _verdict(cost), cost, "", leaves

    @cache
    def judge(findings: tuple[Finding, ...]) -> tuple[CriterionVerdict, int]:
        truths, reasons = zip(*findings, strict=True) if findings else ((), ())
        verdict, cost, opening, leaves = outcome(truths)
        because = " ".join(filter(None, dict.fromkeys(map(reasons.__getitem__, leaves))))
        return CriterionVerdict(check.number, verdict, opening + (because or "Nothing is asked.")), cost

    return judge
