"""A record with a list of tokens and a list of their tags, as Hugging Face's data sets have them."""

from typing import Any

import msgspec

from eligo.core.errors import InputError
from eligo.formats.annotations.offset_checks import check_count
from eligo.formats.annotations.tagging import TAG, TaggedText

Json = dict[str, Any]
_TOKENS = ("tokens", "words")
_TAGS = ("ner_tags", "tags", "labels", "ner", "bio_tags", "iob_tags")


def has_tagged_tokens(record: Json) -> bool:
    return all(any(isinstance(record.get(key), list) for key in keys) for keys in (_TOKENS, _TAGS))


def from_tagged_tokens(record: Json) -> Json:
    """The text is the tokens joined by spaces, as in CoNLL."""
    tokens, tags = (next(record[k] for k in keys if isinstance(record.get(k), list)) for keys in (_TOKENS, _TAGS))
    check_count(len(tags))
    if len(tokens) != len(tags):
        raise InputError(f"there are {len(tokens):,} tokens but {len(tags):,} tags.")
    if any(isinstance(tag, int) for tag in tags):
        raise InputError("the tags are numbers, which name no type. Write them as O, B-Condition, I-Condition, ….")
    text = TaggedText()
    for token, written in zip(msgspec.convert(tokens, list[str]), map(str, tags), strict=True):
        if not (tag := TAG.fullmatch(written)):
            raise InputError(f"expected a tag such as B-Condition or O, found {written[:60]!r}.")
        if token:
            text.add(token, tag)
    entities = [{"type": type, "start": start, "end": end} for type, start, end in text.mentions]
    return {**record, "text": text.text, "spare_id": None, "entities": entities, "remarks": text.remarks}
