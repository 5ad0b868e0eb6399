"""Trials in which each criterion's line ends with " | " and its form."""

from dataclasses import replace

from tests.meaning.stated import stated


def trial(written, confidence=0.9, id="trial"):
    lines = [line.partition(" | ") for line in written.splitlines()]
    document = stated("\n".join(text for text, _, _ in lines), *(form for _, _, form in lines if form)).document
    criteria = tuple(replace(own, confidence=confidence, reader="bundled") for own in document.criteria)
    return replace(document, id=id, criteria=criteria, versions={"tagger": "stated"})
