"""Two readings of a passage made one, with a confidence that assumes little of a model that nobody has measured."""

from eligo.annotation.second_reader.dividing import by_line
from eligo.annotation.second_reader.opinions import Opinion
from eligo.documents.criterion import Reader
from eligo.meaning.forms.types import TRUE, Ask, Form, Unsure, places, whole
from eligo.meaning.forms.verdicts import compare
from eligo.meaning.passage import Passage
from eligo.meaning.reading.settling import HIGHEST_CONFIDENCE, Settled
from eligo.review.outline import sure

# Assumed, not measured: the model repeats a right reading at least twice as often as it repeats a wrong one.
AGREEMENT_ODDS = 2.0


def weighed(passage: Passage, bundled: Settled, second: Form) -> Opinion:
    own = by_line(second, passage)
    agreed: list[bool] = []
    for index, line in enumerate(passage.lines):
        pair = (sure(whole(forms, passage.items, index)) for forms in (bundled.forms, own))
        agreed.append(any(agreed[above] for above in line.path[:-1]) or _agree(*pair))
    forms = [sure(first) if same else other for first, other, same in zip(bundled.forms, own, agreed, strict=True)]
    if passage.section == "unknown" and isinstance(bundled.forms[0], Unsure) and forms[0] != TRUE:
        forms[0] = Unsure(forms[0])  # Neither reader can know whether the text bars or demands.
    # Of two readings that differ, at most one is right.
    confidences = [_raised(c) if same else min(c, 1 - c) for c, same in zip(bundled.confidences, agreed, strict=True)]
    for index, line in enumerate(passage.lines):
        for above in line.path[:-1]:
            confidences[above] = min(confidences[above], confidences[index])
    readers: list[Reader] = ["bundled" if same else "model" for same in agreed]
    return Opinion(Settled(forms, [round(confidence, 3) for confidence in confidences]), readers)


def _agree(one: Form, other: Form) -> bool:
    """They admit the same people, and want the same answers to the questions that only a person can settle."""
    answers = [{place.wanted for place in places(form) if isinstance(place.leaf, Ask)} for form in (one, other)]
    return answers[0] == answers[1] and compare(one, [other]) == "exact" == compare(other, [one])


def _raised(confidence: float) -> float:
    raised = AGREEMENT_ODDS * confidence / (AGREEMENT_ODDS * confidence + 1 - confidence)
    return max(confidence, min(raised, HIGHEST_CONFIDENCE))
