"""A trial's criteria as checks: a tree for each, and a test for each leaf."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from eligo.cohort.trial import is_chosen, is_reviewed
from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import Criterion
from eligo.documents.logic import Logic
from eligo.documents.phrasing import confidence_figure
from eligo.documents.quantities import Result, Value
from eligo.lexicon.things import find, is_kind_of
from eligo.meaning.conflicts import registry_years
from eligo.meaning.vocabulary.scales import GENERIC_SCALES
from eligo.screening.asking import Asked, LeafTest, TrialContext
from eligo.screening.evaluating import Node, evaluate
from eligo.screening.facts import DEATH, SEX, Fact, FactLabel, Finding
from eligo.screening.measurements import Measurement, limit_of
from eligo.screening.names import Name
from eligo.screening.person import AgeTest, DeathTest, SexTest
from eligo.screening.presence import Presence

_TRUE = Node("at_least")
_DEEPEST = 100
# The number of the check that is no criterion of the text.
BESIDE_THE_TEXT = 0


@dataclass(slots=True)
class CriterionCheck:
    """With a `doubt`, the reading is shown to people and applied to nobody."""

    number: int
    text: str
    section: str
    tree: Node | int = _TRUE
    tests: list[LeafTest] = field(default_factory=list)
    doubt: str = ""

    def leaf(self, test: LeafTest) -> int:
        self.tests.append(test)
        return len(self.tests) - 1


class Question:
    """Only a person can say. A fact that is named by the question's own words is their answer."""

    def __init__(self, because: str, labels: Sequence[FactLabel] = ()) -> None:
        self._because, self.labels = because, labels

    def decide(self, facts: Sequence[Fact]) -> Finding:
        answers = {fact.answer for fact in facts}
        return (
            Finding(facts[0].answer, f"{facts[0]}.") if answers in ({True}, {False}) else Finding(None, self._because)
        )


class Checks:
    def __init__(self, context: TrialContext) -> None:
        self._context, self._document = context, context.trial.document
        # Of sex and each end of age, those that the text limits.
        self._stated: dict[int, set[str]] = {}

    def of(self, index: int) -> CriterionCheck:
        criterion = self._document.criteria[index]
        check = CriterionCheck(index + 1, criterion.text, criterion.section)
        self._stated[check.number] = set()
        check.tree = self._criterion(check, index, True, frozenset())
        if not (check.doubt or is_reviewed(criterion)):
            check.doubt = self._doubt_from_around(index, check)
        return check

    def beside(self, checks: Sequence[CriterionCheck]) -> CriterionCheck | None:
        """The patient is alive, and meets the registry's age and sex where the text of these checks is silent."""
        context, registry = self._context, self._document.registry
        stated = set[str]().union(*(self._stated[check.number] for check in checks if not check.doubt))
        check, parts, words = CriterionCheck(BESIDE_THE_TEXT, "", "registry"), list[Node | int](), []
        for name, end in (("minimum_age", "low"), ("maximum_age", "high")):
            if end not in stated and (years := registry_years(registry.get(name))):
                parts.append(check.leaf(AgeTest(_age_limit(years, str(registry[name]), end), context.choices.on)))
                words.append(f"{name.replace('_', ' ')} {registry[name]}")
        if "sex" not in stated and (sex := str(registry.get("sex", "")).lower()) in ("female", "male"):
            parts.append(check.leaf(SexTest("female" if sex == "female" else "male")))
            words.append(f"{sex} only")
        check.text = f"Registry: {', '.join(words)}" if words else "Alive"
        if DEATH in context.names.of:
            parts.append(Node("not", (check.leaf(DeathTest()),)))
        check.tree = Node("at_least", tuple(parts), len(parts))
        return check if parts else None

    def _criterion(self, check: CriterionCheck, index: int, wanted: bool | None, above: frozenset[int]) -> Node | int:
        criterion = self._document.criteria[index]
        if criterion.logic is None or index in above or len(above) > _DEEPEST:
            return check.leaf(Question(f"Check this: criterion {index + 1} has no logic that can be applied."))
        check.doubt = check.doubt or self._doubt(index, check)
        return self._node(check, criterion, criterion.logic, wanted, above | {index})

    def _doubt(self, index: int, check: CriterionCheck) -> str:
        criterion = self._document.criteria[index]
        if is_reviewed(criterion) or (criterion.confidence or 0) >= self._context.choices.min_confidence:
            return ""
        which = "it" if index + 1 == check.number else f"criterion {index + 1}"
        if criterion.confidence is None:
            return f"Check this: {which} was read with no confidence."
        return f"Check this: {which} was read with a confidence of {confidence_figure(criterion.confidence)}."

    def _doubt_from_around(self, index: int, check: CriterionCheck) -> str:
        """An item of a misread lead-in may be one way among several, and "women must…" may be read as "women"."""
        criterion = self._document.criteria[index]
        while (parent := self._document.criteria[index].parent) is not None and 0 <= parent < index:
            if doubt := self._doubt(index := parent, check):
                return doubt
        is_for_both = str(self._document.registry.get("sex")).lower() == "all" and not criterion.arm
        if is_for_both and any(_bars(check, sex) for sex in ("female", "male")):
            return "Check this: it was read as asking for one sex, and the registry admits both."
        return ""

    def _node(
        self, check: CriterionCheck, criterion: Criterion, logic: Logic, wanted: bool | None, above: frozenset[int]
    ) -> Node | int:
        """In the test of an "if", `wanted` is None."""

        def child(inner: Logic, wanted: bool | None) -> Node | int:
            return self._node(check, criterion, inner, wanted, above)

        match logic.op:
            case "not":
                return Node("not", (child(logic.children[0], None if wanted is None else not wanted),))
            case "if":
                test, *branches = logic.children
                return Node("if", (child(test, None), *(child(each, wanted) for each in branches), _TRUE)[:3])
            case "and" | "or" | "at_least" | "true":
                k = {"or": 1, "at_least": logic.k or 1}.get(logic.op, len(logic.children))
                return Node(
                    "at_least", tuple(child(each, wanted) for each in logic.children), min(k, len(logic.children))
                )
            case "criterion" if logic.criterion is not None:
                return self._criterion(check, logic.criterion, wanted, above)
        return check.leaf(self._test(criterion, logic, wanted, self._stated[check.number]))

    def _test(self, criterion: Criterion, leaf: Logic, wanted: bool | None, stated: set[str]) -> LeafTest:
        context, entity = self._context, self._context.trial.entities.get(leaf.entity or "")
        value = None if leaf.value is None else criterion.values[leaf.value]
        if leaf.op == "sex" and leaf.sex:
            stated |= {"sex"} if wanted is not None else set()
            return SexTest(leaf.sex)
        if leaf.op == "has" and value and value.kind == "age":
            ends = zip(("low", "high") if wanted else ("high", "low"), (value.low, value.high), strict=True)
            stated |= {name for name, end in ends if end is not None and wanted is not None}
            return AgeTest(value, context.choices.on)
        if leaf.op == "text" or entity is None:
            return self._question(criterion, leaf)
        if (entity.subject != "candidate" or entity.planned) and not is_chosen(entity):
            return Question(f"Ask: “{criterion.text}”?")
        return _of_thing(Asked.by(context, criterion, leaf, entity, wanted=bool(wanted)))

    def _question(self, criterion: Criterion, leaf: Logic) -> Question:
        start, end = leaf.span or (criterion.start, criterion.end)
        name, names = Name(clean_text(self._document.text[start:end]).strip()), self._context.names
        if leaf.reason == "unclear":
            return Question("Check this: it was not settled what the criterion asks.")
        labels = [label for label in names.near(name) if names.of[label].key == name.key]
        return Question(f"Ask: “{name.text}”?", labels)


def _bars(check: CriterionCheck, sex: str) -> bool:
    facts = [Fact(label=SEX, value=sex)]
    truths = [test.decide(facts).truth if isinstance(test, SexTest) else None for test in check.tests]
    return evaluate(check.tree, truths).truth is False


def _of_thing(asked: Asked) -> LeafTest:
    value, results, names = asked.sought.value, asked.sought.said(Result), asked.context.names
    if value and value.component:
        return Measurement(asked, names.of_words(f"{value.component} blood pressure", "Measurement"))
    is_had = asked.type in ("Condition", "Drug") and (bool(asked.name.ids) or not value or value.kind == "level")
    if not value and all(result.outcome == "positive" and is_had for result in results):
        return Presence(asked)
    scale = value.scale if value else results[0].scale
    if not is_had or not (value or scale):
        is_scale_named = scale and scale not in GENERIC_SCALES and not (asked.name.thing and asked.name.thing.levels)
        if is_scale_named and scale and (named := names.of_words(scale, "Measurement")).things and not asked.qualifiers:
            return Measurement(asked, named)
        return Measurement(asked, asked.name)
    thing, cancer = asked.name.thing, find("neoplasm")
    # A column "Stage" is of the trial's own cancer, and a column "Grade" of nothing in particular.
    is_staged = scale == "stage" and asked.wanted and thing and cancer and is_kind_of(thing, cancer)
    apart = (
        Measurement(asked, names.of_words(scale, "Measurement"))
        if scale and (is_staged or scale not in GENERIC_SCALES)
        else None
    )
    return Presence(asked, limit_of(asked, asked.name), apart)


def _age_limit(years: float, written: str, end: str) -> Value:
    """In the unit that the registry writes it in, so that "17 Months" takes whoever is not yet 18 months old."""
    units = {"month": ("mo", 12), "week": ("wk", 365.25 / 7), "day": ("d", 365.25), "hour": ("d", 365.25)}
    unit, per_year = next((unit for word, unit in units.items() if word in written.lower()), ("a", 1))
    count = round(years * per_year, 6)
    value = Value(kind="age", unit=unit)
    if end == "low":
        return replace(value, low=math.floor(count), low_inclusive=True)
    return replace(value, high=math.ceil(count), high_inclusive=True)
