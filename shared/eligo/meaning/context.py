"""What a criterion's surroundings add to the form that its own words have: headings, and an "or" between criteria."""

from collections.abc import Sequence

from msgspec.structs import replace

from eligo.documents.document import Document
from eligo.documents.quantities import Window
from eligo.meaning.forms.types import TRUE, Ask, Form, Has, Item, Leaf, any_of, rewrite
from eligo.meaning.headings import heading_windows, read_headings
from eligo.meaning.interpreting import Meaning

_CLOSING_SIGNS = frozenset(".,;:-*)")


def in_context(document: Document, meanings: Sequence[Meaning]) -> list[Meaning]:
    """`meanings` has one for each family of the document."""
    windows = heading_windows(document)
    placed = [_under_headings(document, meaning, windows.get(meaning.family.criteria[0], ())) for meaning in meanings]
    first = 0
    for at in range(1, len(placed)):
        if _is_alternative(document, placed[at - 1], placed[at]) and placed[first].forms[0] != TRUE:
            forms = placed[first].forms
            placed[first] = replace(
                placed[first], forms=[any_of([forms[0], Item(at - first, nested=False)]), *forms[1:]]
            )
        else:
            first = at
    return placed


def _under_headings(document: Document, meaning: Meaning, windows: Sequence[Window]) -> Meaning:
    """What stands under "Allowed:" asks nothing, and what stands under "Donor:" is not asked of the candidate."""
    passage, headings = meaning.passage, read_headings(document.criteria[meaning.family.criteria[0]].headings)

    def changed(leaf: Leaf, line: int) -> Form:
        if headings.subject != "candidate" and not isinstance(leaf, Item | Ask):
            own = passage.lines[line]
            return Ask(leaf.name if isinstance(leaf, Has) else (passage.words.span(own.first, own.stop),))
        return replace(leaf, within=windows[-1].days) if timed and isinstance(leaf, Has) and not leaf.within else leaf

    timed = bool(windows) and all(amount.sort != "window" for amount in passage.amounts)
    if headings.allowing:
        return replace(meaning, forms=[TRUE] * len(meaning.forms))
    if headings.subject == "candidate" and not timed:
        return meaning
    forms = [rewrite(form, lambda leaf, at=line: changed(leaf, at)) for line, form in enumerate(meaning.forms)]  # type: ignore[misc]
    return replace(meaning, forms=forms)


def _is_alternative(document: Document, before: Meaning, after: Meaning) -> bool:
    """Under Exclusion each of the criteria that "or" joins bars by itself already."""
    one, other = (document.criteria[meaning.family.criteria[0]] for meaning in (before, after))
    if not one.section == other.section == "inclusion" or one.arm != other.arm or after.forms[0] == TRUE:
        return False
    return "or" in (
        before.passage.words.previous(len(before.passage.words), _CLOSING_SIGNS),
        after.passage.words.folded[0],
    )
