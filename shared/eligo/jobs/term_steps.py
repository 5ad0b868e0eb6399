"""Finding the terms, and if need be the sentence vectors, of single criteria, as parallel steps.

A kind plans `plan_terms(...)` as a phase, imports `find_terms` into its `stages` module, and reads the outcome with
`found_terms`. The kind's `lexicon` resource is used. The tagger is loaded only for sentence vectors.
"""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np

from eligo.annotation.components import cached_lexicon, cached_tagger
from eligo.categories.arrays import Floats
from eligo.categories.examples import Example
from eligo.jobs.contract import Context, Outcome, Payload, Step

_STAGE = "find_terms"
_CRITERIA_IN_A_STEP = 2000


@dataclass(frozen=True, slots=True, kw_only=True)
class FoundTerms:
    """`vectors` is the digest of a saved array with a row for each example."""

    examples: list[Example]
    versions: dict[str, str]
    vectors: str | None


def plan_terms(
    context: Context, examples: Sequence[Example], *, found_with: str | None = None, vectors: bool = False
) -> list[Step]:
    """`found_with` is the version of the lexicon whose terms the examples have already, and are to keep."""
    size = _CRITERIA_IN_A_STEP // (4 if vectors else 1)
    chunks = (examples[start : start + size] for start in range(0, len(examples), size))
    settings = {"found_with": found_with, "vectors": vectors}
    return [
        Step(_STAGE, {"chunk": context.save(msgspec.json.encode(chunk)), **settings}, weight=len(chunk))
        for chunk in chunks
    ]


def find_terms(context: Context, options: Any, payload: Payload) -> Outcome:
    examples = msgspec.json.decode(context.load(payload["chunk"]), type=list[Example])
    versions, vectors = {"lexicon": payload["found_with"]}, None
    if not payload["found_with"]:
        resource = context.resource("lexicon")
        lexicon = cached_lexicon(context.path(resource.artifact) if resource else None, context.settings.cache)
        versions["lexicon"] = lexicon.version
        terms = {text: lexicon.annotate(text)[0] for text in {example.text for example in examples}}
        examples = [replace(each, terms=tuple(replace(t, concept=None) for t in terms[each.text])) for each in examples]
    if payload["vectors"]:
        tagger = cached_tagger(None, context.settings.cache)
        versions["tagger"] = tagger.version
        vectors = save_array(context, np.array([tagger.tag(each.text).vector for each in examples], np.float32))
    return Outcome(output=msgspec.json.encode(FoundTerms(examples=examples, versions=versions, vectors=vectors)))


def found_terms(context: Context) -> Iterator[FoundTerms]:
    return (msgspec.json.decode(output, type=FoundTerms) for output in context.outputs(_STAGE))


def save_array(context: Context, array: Floats) -> str:
    file = io.BytesIO()
    np.save(file, array)
    return context.save(file.getvalue())


def load_array(context: Context, digest: str) -> Floats:
    return np.asarray(np.load(io.BytesIO(context.load(digest)), allow_pickle=False))
