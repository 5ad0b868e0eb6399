"""Trials with stated forms. A line is `(marked text, form)`, and one that starts with "!" stands under Exclusion."""

from dataclasses import replace

from eligo.comparing.profiles import profiles_of
from eligo.documents.criterion import CategoryScore
from tests.meaning.stated import stated


def trial(*lines, id="trial", registry=None, doubtful=(), categories=()):
    text = "".join(
        f"{heading} Criteria:\n\n" + "".join(f"* {words.removeprefix('!')}\n" for words in some) + "\n"
        for heading, barred in (("Inclusion", False), ("Exclusion", True))
        if (some := [words for words, _ in lines if words.startswith("!") == barred])
    )
    document = stated(text, *(form for _, form in lines), registry=registry).document
    criteria = tuple(
        replace(
            criterion,
            confidence=0.6 if index + 1 in doubtful else 0.95,
            categories=tuple(CategoryScore(id=category) for category in categories[index : index + 1]),
        )
        for index, criterion in enumerate(document.criteria)
    )
    return replace(document, id=id, criteria=criteria, versions={"tagger": "stated"})


def numbered(*trials):
    """Each is a line or a document. Their ids become "1", "2" and so on."""
    return [replace(trial(each) if isinstance(each, tuple) else each, id=str(n)) for n, each in enumerate(trials, 1)]


def profiles(*trials):
    return list(profiles_of(numbered(*trials)))


def hba1c(bound, number):
    return f"[HbA1c:M] {bound} {number}%", f'has("HbA1c", value="{bound} {number}")'


def stroke(months):
    return f"![Stroke] in the last {months} months", f'not has("Stroke", within={30 * months})'


PREGNANT = ("![Pregnant]", 'not has("Pregnant")')
