"""Forms, scored by their verdicts on made-up patients."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.span import Span
from eligo.evaluation.judging import Judged
from eligo.evaluation.overlaps import overlapping_groups
from eligo.evaluation.report import FormDisagreement, FormScores
from eligo.meaning.families import Family, families_of
from eligo.meaning.forms.parsing import FormLabel, parse_label
from eligo.meaning.forms.types import PHRASE_FIELDS, Ask, Form, Has, Item, Leaf, Phrase, all_of, places, rewrite, whole
from eligo.meaning.forms.verdicts import OUTCOMES, compare
from eligo.meaning.passage import read_passage

_UNREAD = "unread"
_LONGEST_TEXT = 600
_MOST_FAULTS = 20


def form_scores(documents: Sequence[Judged]) -> FormScores | None:
    """A criterion is scored with its nested items. Where one side cuts it in several, those must all be met."""
    outcomes: Counter[str] = Counter()
    trusted: Counter[str] = Counter()
    disagreements: list[FormDisagreement] = []
    faults: list[str] = []
    for document in documents:
        if not any(criterion.form for criterion in document.sides[0].criteria):
            continue
        gold, predicted = _Side(document.sides[0], "gold", faults), _Side(document.sides[1], "predicted", faults)
        for theirs, ours in overlapping_groups(gold.spans, predicted.spans):
            reference = gold.label(theirs)
            if reference is None or any(place.unsure for place in places(reference.forms[0])):
                outcomes["unsure"] += reference is not None
                continue
            said = predicted.label(ours)
            outcome = compare(said.forms[0], reference.forms, reference.moot) if said else _UNREAD
            outcomes[outcome] += 1
            trusted[outcome] += said is not None and predicted.is_trusted(ours)
            if outcome != "exact":
                start, end = gold.spans[theirs[0]][0], gold.spans[theirs[-1]][1]
                disagreements.append(
                    FormDisagreement(
                        document=document.id,
                        outcome=outcome,
                        start=start,
                        text=document.gold.text[start:end][:_LONGEST_TEXT],
                        reference=gold.written(theirs),
                        prediction=predicted.written(ours),
                    )
                )
    if not outcomes.total() and not faults:
        return None
    return FormScores(
        outcomes={outcome: outcomes[outcome] for outcome in (*OUTCOMES, _UNREAD)},
        trusted={outcome: trusted[outcome] for outcome in OUTCOMES},
        unsure=outcomes["unsure"],
        unreadable=len(faults),
        faults=faults[:_MOST_FAULTS],
        disagreements=disagreements,
    )


class _Side:
    """One side's forms, with the document's offsets. Criteria that one form joins, as by "OR", count as one."""

    def __init__(self, document: Document, name: str, faults: list[str]) -> None:
        self._document = document
        self._families = families_of(document)
        self._labels: list[FormLabel | None] = []
        for family in self._families:
            try:
                self._labels.append(_label(family, document))
            except InputError as error:
                faults.append(f"{name} {document.id}, criterion {family.criteria[0] + 1}: {error}")
                self._labels.append(None)
        self._taken_in: set[int] = set()
        self.spans = [self._own_span(family) for family in self._families]
        for index in reversed(range(len(self._families))):
            self._join(index)

    def label(self, indexes: Sequence[int]) -> FormLabel | None:
        """None unless each has a form. Other acceptable forms are kept where there is one criterion."""
        found = [self._labels[index] for index in indexes if index not in self._taken_in]
        labels = [label for label in found if label]
        if not labels or len(labels) < len(found):
            return None
        forms = labels[0].forms if len(labels) == 1 else (all_of(label.forms[0] for label in labels),)
        return FormLabel(forms, tuple(phrase for label in labels for phrase in label.moot))

    def written(self, indexes: Sequence[int]) -> list[str]:
        criteria = self._document.criteria
        return [form for index in indexes for line in self._families[index].criteria if (form := criteria[line].form)]

    def is_trusted(self, indexes: Sequence[int]) -> bool:
        heads = (self._document.criteria[self._families[index].criteria[0]] for index in indexes)
        return all(head.confidence is not None and not head.doubtful for head in heads)

    def _own_span(self, family: Family) -> Span:
        criteria = [self._document.criteria[index] for index in family.criteria]
        return min(c.start for c in criteria), max(c.end for c in criteria)

    def _join(self, index: int) -> None:
        def joined(leaf: Leaf) -> Form | None:
            if not isinstance(leaf, Item):
                return leaf
            other = index + leaf.number
            if leaf.nested or other >= len(self._labels) or not (following := self._labels[other]):
                return None
            self._taken_in.add(other)
            self.spans[index] = self.spans[index][0], max(self.spans[index][1], self.spans[other][1])
            return following.forms[0]

        if label := self._labels[index]:
            self._labels[index] = replace(label, forms=tuple(rewrite(form, joined) for form in label.forms))


def _label(family: Family, document: Document) -> FormLabel | None:
    """Each line has its own form, or the first has one for them all."""
    written = [document.criteria[index].form for index in family.criteria]
    if not written[0]:
        return None
    passage = read_passage(family.outline)
    if len(written) > 1 and all(written):
        labels = [parse_label(form or "", passage, line) for line, form in enumerate(written)]
        moot = tuple(phrase for own in labels for phrase in own.moot)
        label = FormLabel((whole([own.forms[0] for own in labels], passage.items),), moot)
    else:
        label = parse_label(written[0], passage)

    def placed(phrase: Phrase) -> Phrase:
        return tuple(map(family.to_source, phrase))

    def moved(leaf: Leaf) -> Leaf:
        if isinstance(leaf, Has):
            listed = {field: tuple(map(placed, getattr(leaf, field))) for field in PHRASE_FIELDS}
            return replace(leaf, name=placed(leaf.name), **listed)  # type: ignore[arg-type]
        return Ask(placed(leaf.words)) if isinstance(leaf, Ask) else leaf

    return FormLabel(tuple(rewrite(form, moved) for form in label.forms), tuple(map(placed, label.moot)))
