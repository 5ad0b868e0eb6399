"""Finding each gold document's counterpart, and accounting for the documents that have none."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os.path import commonprefix

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.evaluation.report import Notice, Problem, Side
from eligo.evaluation.spacing import difference_in_spacing, refuse_shifted_offsets, respace, squeezed
from eligo.formats.annotations.offset_checks import with_ids

_HANDLING: dict[Problem, str] = {
    "unreadable": "left out",
    "predicted_only": "left out",
    "gold_only": "left out",
    "different_text": "left out",
    "different_spacing": "scored, with its offsets moved onto the gold's text",
    "different_id": "scored, paired by its text",
    "warning": "used as it is",
}


@dataclass(frozen=True, slots=True)
class Pairing:
    """In each pair the second document has the first one's text."""

    pairs: list[tuple[Document, Document]]
    notices: list[Notice]


def usable(documents: Sequence[Document], side: Side) -> tuple[dict[str, Document], list[Notice]]:
    """A side's readable documents by id, in order of id, and what there is to say about its records."""
    by_id: dict[str, Document] = {}
    notices = []
    for document in sorted(documents, key=lambda each: each.id):
        if fault := _fault(document):
            notices.append(_notice(document, side, "unreadable", fault))
            continue
        if document.id in by_id:
            problem = f"Two {side} documents have the id {document.id!r}. Give each an id of its own."
            raise InputError(" ".join([problem, *document.warnings[-1:]]))
        by_id[document.id] = replace(document, entities=tuple(with_ids(document.entities)))
        notices += [_notice(document, side, "warning", warning) for warning in document.warnings]
    return by_id, notices


def pair(gold: dict[str, Document], system: dict[str, Document], side: Side, *, skip_gold_only: bool) -> Pairing:
    """Pair by id, then what is left by text. Texts are the same if they differ in white space alone."""
    partners = _partners(gold, system)
    respaced = [(gold[name], partner) for name, partner in partners.items() if partner.text != gold[name].text]
    refuse_shifted_offsets("gold", respaced)
    refuse_shifted_offsets(side, [(partner, document) for document, partner in respaced])

    left_over = system.keys() - {partner.id for partner in partners.values()}
    pairs, notices = [], []
    for document in gold.values():
        if partner := partners.get(document.id):
            notices += _differences(document, partner, side)
            pairs.append((document, partner if partner.text == document.text else respace(partner, document.text)))
        elif document.id in left_over:
            detail = _first_difference(document.text, system[document.id].text)
            notices.append(_notice(document, side, "different_text", detail))
            left_over.remove(document.id)
        elif skip_gold_only or not partners:
            notices.append(_notice(document, side, "gold_only"))
        else:
            handling = "scored, with its references as missing"
            notices.append(Notice(document=document.id, side=side, problem="gold_only", handling=handling))
            pairs.append((document, Document(id=document.id, text=document.text)))
    notices += [_notice(system[name], side, "predicted_only") for name in sorted(left_over)]
    return Pairing(pairs, notices)


def nothing_in_common(
    gold: Sequence[Document], system: Sequence[Document], side: Side, notices: Sequence[Notice]
) -> InputError:
    theirs, ours = (", ".join(repr(d.id[:40]) for d in own[:3]) or "none" for own in (gold, system))
    telling = next((n for n in notices if n.problem in ("unreadable", "different_text")), None)
    cause = f" For {telling.document[:40]!r}: {telling.detail}" if telling else ""
    return InputError(
        f"The gold and the {side} side have no document in common: no text is the same on both. "
        f"The gold's first ids: {theirs}. The other's: {ours}.{cause}"
    )


def _partners(gold: dict[str, Document], system: dict[str, Document]) -> dict[str, Document]:
    partners = {
        name: system[name]
        for name in gold
        if name in system and squeezed(system[name].text) == squeezed(gold[name].text)
    }
    by_text: dict[str, deque[Document]] = defaultdict(deque)
    for name, document in system.items():
        if name not in partners:
            by_text[squeezed(document.text)].append(document)
    for name, document in gold.items():
        if name not in partners and (same := by_text.get(squeezed(document.text))):
            partners[name] = same.popleft()
    return partners


def _fault(document: Document) -> str | None:
    if document.status == "error":
        return document.error or "its status is error"
    for entity in document.entities:
        for start, end in entity.spans:
            if not 0 <= start <= end <= len(document.text):
                return f"the span {start}-{end} does not lie in its text of {len(document.text)} characters"
    return None


def _differences(document: Document, partner: Document, side: Side) -> list[Notice]:
    notices = []
    if partner.id != document.id:
        notices.append(_notice(document, side, "different_id", f"its id there is {partner.id!r}"))
    if partner.text != document.text:
        notices.append(_notice(document, side, "different_spacing", difference_in_spacing(partner.text, document.text)))
    return notices


def _first_difference(gold: str, other: str) -> str:
    at = len(commonprefix([gold, other]))  # noqa: RUF071 (these are texts, not paths)
    return f"from character {at} the gold has {gold[at : at + 20]!r} and this has {other[at : at + 20]!r}"


def _notice(document: Document, side: Side, problem: Problem, detail: str = "") -> Notice:
    return Notice(document=document.id, side=side, problem=problem, handling=_HANDLING[problem], detail=detail)
