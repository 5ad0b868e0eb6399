"""One trial in; a cohort and its account for each arm out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from eligo.cohort import leaves, rules
from eligo.cohort.account import AccountEntry, Cohort, Effect, Note, Status
from eligo.cohort.atlas import InclusionRule, definition
from eligo.cohort.choices import CohortChoices
from eligo.cohort.nodes import TABLES, AgeRange, ConceptSet, Node, NotNode, Records
from eligo.cohort.overrides import Override, overridden
from eligo.cohort.rules import ALWAYS, Rule, TestedLeaf, Translation
from eligo.cohort.trial import NotComputableError, TrialIndex, is_sound, shortened
from eligo.core.errors import InputError
from eligo.documents.arms import criteria_by_arm
from eligo.documents.document import Document
from eligo.documents.quantities import Bounded
from eligo.lexicon.omop.linking import Linker
from eligo.lexicon.omop.units import Units
from eligo.meaning.conflicts import registry_years

_LONGEST_NAME = 100


class CohortBuilder:
    def __init__(self, linker: Linker, choices: CohortChoices) -> None:
        self._linker = linker
        self._choices = choices
        self._units = Units(linker.vocabulary.units())
        self._index = None
        if choices.index_concept is not None:
            found = linker.vocabulary.standard(choices.index_concept)
            if not found or found[0].domain not in TABLES:
                raise InputError(f"The index concept {choices.index_concept} is no event of this vocabulary.")
            self._index = ConceptSet(tuple(concept for concept in found if concept.domain == found[0].domain))

    def build(self, document: Document, overrides: Sequence[Override] = ()) -> list[Cohort]:
        """`document` is annotated. Its entities are linked again, to this builder's vocabulary."""
        if document.status == "error" or not document.criteria:
            refusal = document.error or "It states no criteria, so its cohort would be everyone."
            return [Cohort(trial=document.id, refusal=refusal)]
        if not is_sound(document):
            return [Cohort(trial=document.id, refusal="Its logic names entities, values or criteria that it lacks.")]
        edits = _edits(TrialIndex(document), overrides)
        trial = TrialIndex(self._linker.link(overridden(document, overrides, self._linker.vocabulary)))
        off, on = ({o.index for o in overrides if o.rule == rule} for rule in ("off", "on"))
        tests = leaves.Leaves(trial, self._linker, self._units, self._choices)
        translation = Translation(trial, tests, self._choices, off, on)
        made = translation.rules()
        entries = _entries(trial, translation, made, edits)
        cohorts = []
        for arm, members in criteria_by_arm(document.criteria).items():
            kept = {index: made[index] for index in members if made.get(index, ALWAYS) != ALWAYS}
            account = [entries[index] for index in members]
            cohort = Cohort(trial=document.id, arm=arm, warnings=document.warnings, account=tuple(account))
            passes = [(entries[index], rules.as_node(rule)) for index, rule in kept.items()]
            cohorts.append(self._defined(cohort, passes, list(_registry(document, list(kept.values()), edits))))
        return cohorts

    def _defined(
        self,
        cohort: Cohort,
        stated: Sequence[tuple[AccountEntry, Node]],
        registered: Sequence[tuple[AccountEntry, Node | None]],
    ) -> Cohort:
        if not stated:
            refusal = "None of its criteria could be made a rule, so its cohort would be everyone."
            return replace(cohort, refusal=refusal)
        inclusion = [InclusionRule(e.rule or "", _description(e), node) for e, node in (*stated, *registered) if node]
        account = (*cohort.account, *(entry for entry, _ in registered))
        return replace(cohort, account=account, expression=definition(inclusion, self._choices, self._index))


def _edits(trial: TrialIndex, overrides: Sequence[Override]) -> dict[str, list[Note]]:
    """What people changed, by the account's name for each criterion."""
    document, notes = trial.document, dict[str, list[Note]]()
    said = [
        (str(index + 1), "a person set its reading")
        for index, c in enumerate(document.criteria)
        if c.reader == "person"
    ]
    said += [
        (
            str(entity.criterion + 1),
            f"the {' and '.join(entity.corrected)} of {trial.quote(*entity.spans)} as corrected",
        )
        for entity in document.entities
        if entity.corrected and entity.criterion is not None
    ]
    for name, text in (*said, *((override.criterion, str(override)) for override in overrides)):
        notes.setdefault(name, []).append(Note("override", text))
    return notes


def _entries(
    trial: TrialIndex, translation: Translation, made: dict[int, Rule], edits: dict[str, list[Note]]
) -> list[AccountEntry]:
    criteria = trial.document.criteria
    applied = {check for rule in made.values() for check in rules.checks(rule)}
    notes = [[*edits.get(str(i + 1), ()), *_notes(trial, translation, i, applied)] for i in range(len(criteria))]
    for index in _listed_diagnoses(trial, made):
        why = "several lines each require a diagnosis, which may be meant as alternatives"
        notes[index].append(Note("unsure", why, "narrows"))
    # A criterion answers for the nested items that its rule takes in.
    items: list[list[int]] = [[] for _ in criteria]
    for index, owner in sorted(translation.owner.items()):
        items[owner] += [index] * (owner != index)
    entries = []
    for index, criterion in enumerate(criteria):
        used = [check for part in (index, *items[index]) for check in translation.testable[part] if check in applied]
        found = notes[index] + [
            replace(note, text=f"in criterion {item + 1}, {note.text}")
            for item in items[index]
            for note in notes[item]
            if note.effect != "none"
        ]
        status = "off" if translation.is_off(index) else _status(bool(used), found)
        test = rules.in_words(made[index]) if index in made else "; ".join({check.test.words: 0 for check in used})
        entries.append(
            AccountEntry(
                criterion=str(index + 1),
                text=criterion.text,
                section=criterion.section,
                start=criterion.start,
                end=criterion.end,
                status=status,
                effect="widens" if status == "off" else _effect(found),
                flagged=any(note.kind == "unsure" for note in found),
                confidence=criterion.confidence,
                test=test if used else None,
                notes=tuple(found),
            )
        )
    return [replace(e, rule=e.test and _rule_name(entries[translation.owner[i]])) for i, e in enumerate(entries)]


def _listed_diagnoses(trial: TrialIndex, made: dict[int, Rule]) -> list[int]:
    """Three or more lines in a row that each just require a disease are often a list whose "any of" went unseen."""
    criteria = trial.document.criteria
    lines = {
        index
        for index, rule in made.items()
        if (asked := [check.test.passes for check in rules.checks(rule)])
        and all(isinstance(node, Records) and node.concepts.domain == "Condition" for node in asked)
    }
    starts = [i for i in lines if all(j in lines and criteria[j].arm == criteria[i].arm for j in (i + 1, i + 2))]
    return sorted({start + step for start in starts for step in range(3)})


def _notes(trial: TrialIndex, translation: Translation, index: int, applied: set[TestedLeaf]) -> list[Note]:
    notes = list(translation.notes[index])
    tested = {check.leaf for check in translation.testable[index] if check in applied}
    for check in translation.testable[index]:
        if check in applied:
            notes += check.test.notes
        elif check.leaf not in tested and check.leaf.op != "sex":
            why = f"{check.test.words} could be tested, but an alternative to it, or whom it is for, cannot"
            notes.append(Note("left_out", why, "widens"))
    criterion = trial.document.criteria[index]
    if criterion.logic and criterion.logic.op == "true" and any(not allowance.of for allowance in criterion.exemptions):
        notes.append(Note("assumed", "what it allows is taken out of another rule only where that rule says so"))
    if index not in translation.owner and not translation.is_off(index):
        notes.append(Note("left_out", "the criterion that it is part of was not translated", "widens"))
    return list(dict.fromkeys(notes))


def _status(has_rule: bool, notes: Sequence[Note]) -> Status:
    if any(note.kind == "left_out" for note in notes):
        return "partial" if has_rule else "review"
    return "translated" if has_rule else "no_rule"


def _effect(notes: Sequence[Note]) -> Effect:
    effects = {note.effect for note in notes} - {"none"}
    return "either" if len(effects) > 1 else next(iter(effects), "none")


def _rule_name(entry: AccountEntry) -> str:
    marks = ["exclusion"] * (entry.section == "exclusion") + ["partial"] * (entry.status == "partial")
    marks += ["unsure"] * entry.flagged
    label = f"{entry.criterion} ({', '.join(marks)})" if marks else entry.criterion
    return shortened(f"{label}: {entry.text}", _LONGEST_NAME)


def _description(entry: AccountEntry) -> str:
    """It may be cut short, so the criterion's text leaves room for the rest."""
    return "\n".join([shortened(entry.text, 400), f"Test: {entry.test}", *(f"Note: {n.text}" for n in entry.notes)])


def _registry(
    document: Document, kept: Sequence[Rule], edits: dict[str, list[Note]]
) -> Iterator[tuple[AccountEntry, Node | None]]:
    """The registry's age and sex fill in what the text is silent on. Where both speak, the text is followed."""
    fields = document.registry
    ages = [ends for rule in kept for ends in _age_limits(rule)]
    low, high = (registry_years(fields.get(name)) for name in ("minimum_age", "maximum_age"))
    if low is not None or high is not None:
        text = f"Registry: age from {fields.get('minimum_age') or 'any'} to {fields.get('maximum_age') or 'any'}"
        low, high = (None if any(ends[at] is not None for ends in ages) else end for at, end in enumerate((low, high)))
        try:
            test = leaves.of_age(Bounded(low=low, high=high), "a", wanted=True)
        except NotComputableError:
            test = None
        yield _registry_entry("age", text, test, edits)
    if (sex := str(fields.get("sex", "")).lower()) in leaves.SEXES:
        stated = any(check.leaf.op == "sex" for rule in kept for check in rules.checks(rule, binding=True))
        test = None if stated else leaves.of_trait(leaves.SEXES[sex], sex, wanted=True)
        yield _registry_entry("sex", f"Registry: {sex} only", test, edits)


def _age_limits(rule: Rule) -> Iterator[tuple[int | None, int | None]]:
    """The lower and upper limits that everyone must pass, and those of alternatives that are all about age."""
    only_ages = all(isinstance(_unsigned(check.test.passes), AgeRange) for check in rules.checks(rule))
    for check in rules.checks(rule, binding=not only_ages):
        if isinstance(age := _unsigned(check.test.passes), AgeRange):
            yield (age.low, age.high) if age is check.test.passes else (age.high, age.low)


def _unsigned(node: Node) -> Node:
    return node.node if isinstance(node, NotNode) else node


def _registry_entry(
    name: str, text: str, test: leaves.RecordTest | None, edits: dict[str, list[Note]]
) -> tuple[AccountEntry, Node | None]:
    entry = AccountEntry(criterion=name, text=text, section="registry", status="no_rule")
    if name in edits:
        return replace(entry, status="off", effect="widens", notes=tuple(edits[name])), None
    if test is None:
        return replace(entry, notes=(Note("assumed", f"it adds nothing to what the text says of {name}"),)), None
    notes = (*(Note("left_out", doubt.why, doubt.effect(wanted=True)) for doubt in test.doubts), *test.notes)
    status = _status(True, notes)
    return replace(entry, status=status, effect=_effect(notes), rule=text, test=test.words, notes=notes), test.passes
