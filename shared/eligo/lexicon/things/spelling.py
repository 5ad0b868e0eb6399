"""From a mention's words to the table's thing."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from eligo.lexicon import wording
from eligo.lexicon.prepared import prepared
from eligo.lexicon.things.table import FOLDER, table
from eligo.lexicon.things.thing import TYPES, Thing

_WORDS = tomllib.loads((FOLDER / "words.toml").read_text(encoding="utf-8"))
_ALIKE = {wording.key(other): wording.words(first) for first, *others in _WORDS["alike"] for other in others}
_IDLE = {name: frozenset(wording.words(" ".join(listed))) for name, listed in _WORDS["idle"].items()}
_IDLE_OF_BLOOD = {name: idle | _IDLE["blood"] for name, idle in _IDLE.items()}
_VAGUE = frozenset(map(wording.key, _WORDS["vague"]))
NARROWING = f"(?:{'|'.join(_WORDS['narrowing'])})"
_LEADING = re.compile(rf"{NARROWING},? (?!or |and |to )", re.IGNORECASE)
# The tagger may leave a closing bracket out, or take one in.
_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)(?:[)\]]|$)|[)\]]")
_SHORT_FORM = re.compile(r"[\w/+-]*[A-Z][\w/+-]*[A-Z0-9][\w/+-]*|[A-Z][a-z]{1,2}")
_LETTERS_THEN_NUMBER = re.compile(r"[- ](?=\d)(?<=[A-Za-z]{2}.)")
_PREFIX = re.compile(r"\b(anti|non|pre|post|co|gastro|cardio|immuno)[- ]", re.IGNORECASE)
_AS_WRITTEN_UP_TO = 2

# The ids of things, by type and key.
Index = dict[tuple[str, str], str]


@lru_cache(20_000)
def spelt(text: str, entity_type: str | None = None) -> Thing | None:
    """The thing that just these words name."""
    if len(text) > wording.MAX_TERM_LENGTH or entity_type not in TYPES:
        return None
    text = " ".join(text.split())
    types = TYPES[entity_type]
    if thing := _spelt(text, types):
        return thing
    # "Body mass index (BMI)", but not "diabetes (type 1)".
    bare = _BRACKETS.sub(lambda found: "" if _repeats(found[1], text[: found.start()], types) else found[0], text)
    return _spelt(bare.strip(), types) if bare != text else None


@lru_cache(20_000)
def is_vague(text: str) -> bool:
    """Whether the words name nothing alone, as "disease" and "treatment" do not."""
    return wording.key(text) in _VAGUE


def widened(text: str) -> Iterator[str]:
    """The mention without its first narrowing word, then without the next."""
    while narrowing := _LEADING.match(text):
        text = text[narrowing.end() :]
        yield text


def keys_of(thing: Thing) -> Iterator[str]:
    """An abbreviation that is also a word, or is very short, is its own key, in quotes."""
    for spelling in thing.spellings:
        if spelling.startswith('"') or len(spelling) <= _AS_WRITTEN_UP_TO:
            yield _quoted(spelling.strip('"'))
        else:
            yield from (wording.joined(_words(variant)) for variant in _variants(spelling))


def _repeats(inside: str | None, before: str, types: Sequence[str]) -> bool:
    """Whether brackets only say again what stands before them."""
    if inside is None:
        return True
    named, outside = _spelt(inside, types), _spelt(before.strip(), types)
    return bool(_SHORT_FORM.fullmatch(inside)) or (named is not None and named == outside)


def _spelt(text: str, types: Sequence[str]) -> Thing | None:
    whole, telling, known = _indexes()
    variants = [_words(variant) for variant in _variants(text)]
    keys = [_quoted(text), *map(wording.joined, variants)]
    for entity_type in types:
        for key in keys:
            if thing_id := whole.get((entity_type, key)):
                return table()[thing_id]
    written = [(word, _forms(word)) for word in text.split()]
    if not (any(map(known.issuperset, variants)) or all(forms <= known for _, forms in written)):
        return None
    present = frozenset().union(*variants, *(forms for _, forms in written))
    shortened: dict[frozenset[str], tuple[str, list[str]]] = {}
    for entity_type in types:
        for all_idle, specimen in ((_IDLE[entity_type], None), (_IDLE_OF_BLOOD[entity_type], "blood")):
            if (idle := present & all_idle) not in shortened:
                short = " ".join([word for word, forms in written if not forms <= idle])
                shortened[idle] = short, [_quoted(short), *(_without(idle, found) for found in variants)]
            short, keys = shortened[idle]
            # A condition called "endocrine" is no endocrine therapy, but a name alone may well be a measurement's.
            more = telling if entity_type in (types[0], "Measurement") or short != text else {}
            for key in keys:
                thing = table().get(whole.get((entity_type, key)) or more.get((entity_type, key), ""))
                if thing and specimen in (None, thing.specimen):
                    return thing
    return None


@cache
def _indexes() -> tuple[Index, Index, frozenset[str]]:
    return prepared("spellings", _indexed, tuple[Index, Index, frozenset[str]])


def _indexed() -> tuple[Index, Index, frozenset[str]]:
    """By whole spellings, and by those that are shorter without their idle words; and all words, the idle ones too."""
    whole: Index = {}
    for thing in table().values():
        for key in keys_of(thing):
            whole.setdefault((thing.type, key), thing.id)
    # A drug class's standard names may each be only a part of it.
    for thing in table().values():
        for name in thing.standard_names if thing.type != "Drug" else ():
            whole.setdefault((thing.type, wording.joined(_words(name))), thing.id)
    telling: Index = {}
    for (entity_type, key), thing_id in whole.items():
        shorter = "" if key.startswith('"') else _without(_IDLE[entity_type], key.split())
        # "pregnancy" is no pregnancy test, nor "T" a T-score.
        if len(shorter) > _AS_WRITTEN_UP_TO and not any((other, shorter) in whole for other in TYPES[None]):
            telling.setdefault((entity_type, shorter), thing_id)
    said = (_forms(word) if key[0] == '"' else {word} for _, key in whole for word in key.strip('"').split())
    return whole, telling, frozenset().union(*said, *_IDLE.values())


def _variants(text: str) -> list[str]:
    """The text, and the same closed up: "HER-2" as "HER2", "anti-viral" as "antiviral"."""
    closed = _PREFIX.sub(lambda prefix: prefix[1], _LETTERS_THEN_NUMBER.sub("", text))
    return [text] if closed == text else [text, closed]


@lru_cache(20_000)
def _forms(word: str) -> frozenset[str]:
    return frozenset(wording.words(word))


def _words(text: str) -> list[str]:
    return [same for word in wording.words(text) for same in _ALIKE.get(word, (word,))]


def _without(idle: frozenset[str], found: Sequence[str]) -> str:
    return wording.joined([word for word in found if word not in idle])


def _quoted(text: str) -> str:
    return f'"{text}"'
