"""A criterion's logic as one inclusion rule that lets through everyone whom the criterion might.

Negations are pushed down to the leaves. A leaf that cannot be tested, or only in a way that could turn away someone
who passes, is then taken as passed. So a missing part of an "and" drops out, and one of an "or" takes the "or" with it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from eligo.cohort.account import Note
from eligo.cohort.choices import CohortChoices
from eligo.cohort.leaves import SEXES, Leaves, RecordTest
from eligo.cohort.nodes import AgeRange, Node, Records, at_least
from eligo.cohort.trial import Doubt, NotComputableError, TrialIndex, is_chosen, is_reviewed, shortened
from eligo.cohort.unscored import unread_doubts
from eligo.documents.criterion import DOUBTFUL_BELOW
from eligo.documents.logic import Logic
from eligo.documents.rules import Rules

_DEEPEST = 60
_LONGEST_READING = 300


@dataclass(frozen=True, slots=True, eq=False)
class TestedLeaf:
    criterion: int
    leaf: Logic
    test: RecordTest


@dataclass(frozen=True, slots=True)
class Several:
    """At least `need` of `parts` hold."""

    need: int
    parts: tuple["Rule", ...] = ()


Rule = TestedLeaf | Several
ALWAYS, NEVER = Several(0), Several(1)


def several(need: int, parts: Sequence[Rule]) -> Rule:
    need -= sum(part == ALWAYS for part in parts)
    left = tuple(part for part in parts if part not in (ALWAYS, NEVER))
    if need <= 0 or need > len(left):
        return ALWAYS if need <= 0 else NEVER
    # "Male or female" asks nothing, not even that a sex be recorded.
    if need == 1 and {*SEXES.values()} <= {part.test.passes for part in left if isinstance(part, TestedLeaf)}:
        return ALWAYS
    return left[0] if len(left) == 1 else Several(need, left)


def checks(rule: Rule, *, binding: bool = False) -> Iterator[TestedLeaf]:
    """All of a rule's checks, or only the `binding` ones, which everyone must pass."""
    if isinstance(rule, TestedLeaf):
        yield rule
    elif not binding or rule.need == len(rule.parts):
        for part in rule.parts:
            yield from checks(part, binding=binding)


def as_node(rule: Rule) -> Node:
    return rule.test.passes if isinstance(rule, TestedLeaf) else at_least(rule.need, map(as_node, rule.parts))


def in_words(rule: Rule) -> str:
    if isinstance(rule, TestedLeaf):
        return rule.test.words
    parts = [in_words(part) if isinstance(part, TestedLeaf) else f"({in_words(part)})" for part in rule.parts]
    if rule.need in (1, len(parts)):
        return (" OR " if rule.need == 1 else " AND ").join(dict.fromkeys(parts))
    return f"AT LEAST {rule.need} OF: {'; '.join(parts)}"


class Translation:
    """Translates a trial's criteria, and keeps by criterion its notes, what it could test and whose rule holds it.

    The user turned the criteria with these indexes `off` and `on`.
    """

    def __init__(
        self,
        trial: TrialIndex,
        leaves: Leaves,
        choices: CohortChoices,
        off: Collection[int] = (),
        on: Collection[int] = (),
    ) -> None:
        self._trial, self._leaves, self._choices, self._off, self._on = trial, leaves, choices, off, on
        self._criteria = trial.document.criteria
        self._readings = Rules(trial.document)
        self.notes: dict[int, list[Note]] = defaultdict(list)
        self.testable: dict[int, list[TestedLeaf]] = defaultdict(list)
        self.owner: dict[int, int] = {}

    def rules(self) -> dict[int, Rule]:
        """By criterion. A nested item that must hold whatever its siblings do gets a rule of its own."""
        rules: dict[int, Rule] = {}
        waiting = [index for index, criterion in enumerate(self._criteria) if criterion.part_of is None]
        while waiting:
            if (index := waiting.pop()) in rules:
                continue
            parts = list(_conjuncts(self._criteria[index].logic or Logic(op="text")))
            waiting += [part.criterion for part in parts if part.op == "criterion" and part.criterion is not None]
            own = Logic(op="and", children=tuple(part for part in parts if part.op != "criterion"))
            rules[index] = self._of_criterion(index, own, True, (index,))
            if rules[index] == NEVER:
                rules[index] = self._leave_out(index, "as it was read, nobody could pass it")
            elif self._contradicts_registry(index, rules[index]):
                rules[index] = self._leave_out(index, "it was read as asking for one sex, and the registry admits both")
        return dict(sorted(rules.items()))

    def is_off(self, index: int) -> bool:
        """Turning a criterion off turns off what is nested in it."""
        return any(line in self._off for line in (index, *self._above(index)))

    def _above(self, index: int) -> Iterator[int]:
        while (parent := self._criteria[index].parent) is not None and 0 <= parent < index:
            yield (index := parent)

    def _is_trusted(self, index: int) -> bool:
        return is_reviewed(self._criteria[index])

    def _is_below(self, index: int, least: float) -> bool:
        confidence = self._criteria[index].confidence
        return confidence is not None and confidence < least and not self._is_trusted(index)

    def _is_doubtful(self, index: int) -> bool:
        """A lower `review_below` lets a doubtful reading in, but does not make it a sure one."""
        return self._is_below(index, max(self._choices.review_below, DOUBTFUL_BELOW))

    def _contradicts_registry(self, index: int, rule: Rule) -> bool:
        both = str(self._trial.document.registry.get("sex")).lower() == "all" and not self._criteria[index].arm
        one = any(check.leaf.op == "sex" for check in checks(rule, binding=True))
        return both and one and not self._is_trusted(index) and self._choices.approximations != "keep"

    def _of_criterion(self, index: int, logic: Logic, wanted: bool, path: tuple[int, ...]) -> Rule:
        self.owner[index], criterion = path[0], self._criteria[index]
        if self.is_off(index):
            return ALWAYS
        if self._is_below(index, self._choices.review_below):
            read = shortened(str(self._readings.of(criterion)), _LONGEST_READING)
            why = f"its reading is doubtful, with confidence {criterion.confidence:g}: {read}"
            if self._choices.approximations != "keep" or criterion.logic == Logic(op="true"):
                return self._leave_out(index, why)
            self.notes[index].append(Note("unsure", why, "either"))
        return self._rule(logic, wanted, path)

    def _rule(self, logic: Logic, wanted: bool, path: tuple[int, ...]) -> Rule:
        """Holds of everyone of whom `logic` may be true, if that is `wanted`, or else of whom it may be false."""
        children = logic.children
        match logic.op:
            case "true":
                return ALWAYS if wanted else NEVER
            case "not":
                return self._rule(children[0], not wanted, path)
            case "and" | "or" | "at_least":
                need = {"and": len(children), "or": 1, "at_least": min(logic.k or 1, len(children))}[logic.op]
                parts = [self._rule(child, wanted, path) for child in children]
                return several(need if wanted else len(parts) - need + 1, parts)
            case "if":
                return self._conditional(logic, wanted, path)
            case "criterion" if logic.criterion is not None and logic.criterion not in path and len(path) < _DEEPEST:
                nested = self._criteria[logic.criterion].logic or Logic(op="text")
                return self._of_criterion(logic.criterion, nested, wanted, (*path, logic.criterion))
        return self._leaf(logic, wanted, path)

    def _conditional(self, logic: Logic, wanted: bool, path: tuple[int, ...]) -> Rule:
        test, then, otherwise = (*logic.children, Logic(op="true"))[:3]
        if wanted and otherwise.op == "true":
            return several(1, [self._rule(test, False, path), self._rule(then, True, path)])
        cases = [
            several(2, [self._rule(test, holds, path), self._rule(branch, wanted, path)])
            for holds, branch in ((True, then), (False, otherwise))
        ]
        return several(1, cases)

    def _leaf(self, leaf: Logic, wanted: bool, path: tuple[int, ...]) -> Rule:
        index = path[-1]
        try:
            test = self._leaves.test(self._criteria[index], leaf, wanted)
        except NotComputableError as reason:
            return self._leave_out(index, str(reason))
        if not self._is_trusted(index):
            self._weigh_context(leaf, test, path)
        entity = self._trial.entities.get(leaf.entity or "")
        kept = self._choices.approximations == "keep" or index in self._on or (entity and is_chosen(entity))
        if not kept and (unsafe := [doubt for doubt in test.doubts if doubt.effect(wanted) != "widens"]):
            why = f"{unsafe[0].why}, so asking for {test.words} could turn the wrong people away"
            return self._leave_out(index, why)
        test.notes += [Note("left_out", doubt.why, doubt.effect(wanted)) for doubt in test.doubts]
        self.testable[index].append(check := TestedLeaf(index, leaf, test))
        return check

    def _weigh_context(self, leaf: Logic, test: RecordTest, path: tuple[int, ...]) -> None:
        """A long list is doubtful as a whole though most of its items are plain, so those that risk little stay."""
        if self._criteria[path[-1]].confidence is None:
            why = "its reading is unscored, since an earlier release made it: annotate the trial again"
            test.notes.append(Note("unsure", why, "either"))
            needs_record = not test.lenient and not isinstance(test.passes, AgeRange)
            test.doubts += unread_doubts(self._trial, self._criteria[path[-1]], leaf, needs_record=needs_record)
        for line in [line for line in (*reversed(path), *self._above(path[0])) if self._is_doubtful(line)][:1]:
            why = f"it rests on the doubtful reading of criterion {line + 1}"
            test.notes.append(Note("unsure", why, "either"))
            test.doubts += [] if test.lenient else [Doubt("other", why)]
        if isinstance(test.passes, Records) and (lead_in := self._open_lists.get(path[0])) is not None:
            why = f"it may be one of the alternatives of criterion {lead_in + 1}, whose reading is doubtful"
            test.notes.append(Note("unsure", why, "narrows"))

    @cached_property
    def _open_lists(self) -> dict[int, int]:
        """For each criterion, the last doubtful lead-in before it in its section. Lists are often indented wrongly."""
        lead_ins = {criterion.parent for criterion in self._criteria}
        found: dict[int, int] = {}
        last: dict[str, int] = {}
        for index, criterion in enumerate(self._criteria):
            found |= {index: last[criterion.section]} if criterion.section in last else {}
            last |= {criterion.section: index} if index in lead_ins and self._is_doubtful(index) else {}
        return found

    def _leave_out(self, index: int, why: str) -> Rule:
        self.notes[index].append(Note("left_out", why, "widens"))
        return ALWAYS


def _conjuncts(logic: Logic) -> Iterator[Logic]:
    if logic.op == "and":
        for child in logic.children:
            yield from _conjuncts(child)
    else:
        yield logic
