"""Writing a form in the notation, so that parsing it gives the same form."""

import json
from collections.abc import Callable, Iterator

from eligo.meaning.forms.quoting import Finder, Quote, quoted
from eligo.meaning.forms.types import (
    PHRASE_FIELDS,
    Age,
    Ask,
    AtLeast,
    Form,
    Has,
    If,
    Item,
    Leaf,
    Not,
    OfSex,
    Phrase,
    Range,
    Unsure,
    leaves,
    phrases,
)
from eligo.meaning.passage import Passage

_JSON = json.JSONEncoder(ensure_ascii=False)


def print_form(form: Form, passage: Passage, line: int | None = None) -> str:
    """Words that stand several times are numbered only if they would otherwise be mistaken for each other."""
    named, text = leaves(form), passage.text
    said = {phrase: quoted(text, phrase) for leaf in named for _, phrase in phrases(leaf)}
    finder = Finder(passage, line, (words for leaf in named for words in _strings(leaf, text)))

    def numbered(phrase: Phrase) -> str:
        words = said[phrase]
        starts = [place[0][0] for place in finder.places(words)]
        if len(starts) < 2 or phrase[0][0] not in starts:
            return _string(words)
        return f"nth({_string(words)}, {starts.index(phrase[0][0]) + 1})"

    if any(map(finder.is_repeated, said.values())) and not all(_is_found(leaf, finder, text) for leaf in named):
        return _printed(form, numbered)
    return _printed(form, lambda phrase: _string(said[phrase]))


def _strings(leaf: Leaf, text: str) -> Iterator[str]:
    """All that the leaf has between quotation marks."""
    for _, phrase in phrases(leaf):
        yield quoted(text, phrase)
    if value := leaf.value if isinstance(leaf, Has) else leaf.years if isinstance(leaf, Age) else None:
        yield print_range(value)
        yield from [value.unit] if value.unit else []


def _is_found(leaf: Leaf, finder: Finder, text: str) -> bool:
    """Whether parsing would find the next leaf by its words alone."""
    if isinstance(leaf, Has):
        parts = {field: [Quote(quoted(text, phrase)) for phrase in getattr(leaf, field)] for field in PHRASE_FIELDS}
        return finder.has(Quote(quoted(text, leaf.name)), leaf.value, leaf.within, parts) == leaf
    return not isinstance(leaf, Ask) or finder.name(Quote(quoted(text, leaf.words)), {}, ()) == leaf.words


def print_range(value: Range) -> str:
    if value.low is None:
        ends = f"{'<=' if value.high_inclusive else '<'} {_number(value.high or 0)}"
    elif value.high is None:
        ends = f"{'>=' if value.low_inclusive else '>'} {_number(value.low)}"
    else:
        opening, closing = "[" if value.low_inclusive else "(", "]" if value.high_inclusive else ")"
        ends = f"{opening}{_number(value.low)}, {_number(value.high)}{closing}"
    return f"{ends} {value.relative_to}" if value.relative_to else ends


def _number(number: float) -> str:
    return f"{number:.12g}"


def _string(words: str) -> str:
    """JSON's escapes are Python's too. A lone surrogate needs one, or the form could not be stored."""
    return _JSON.encode(words).encode(errors="backslashreplace").decode()


def _printed(form: Form, quote: Callable[[Phrase], str]) -> str:
    def part(inner: Form) -> str:
        joined = isinstance(inner, AtLeast) and len(inner.forms) > 1 and (inner.all or inner.k == 1)
        return f"({_printed(inner, quote)})" if joined or isinstance(inner, If) else _printed(inner, quote)

    match form:
        case Has():
            return _has(form, quote)
        case AtLeast(k, forms) if len(forms) > 1 and (form.all or k == 1):
            return (" and " if form.all else " or ").join(map(part, forms))
        case AtLeast(k, forms):
            return f"at_least({k}, {', '.join(_printed(inner, quote) for inner in forms)})" if forms else "True"
        case Not(inner):
            return f"not {part(inner)}"
        case If(test, then, otherwise):
            return f"{part(then)} if {part(test)} else {part(otherwise)}"
        case Unsure(inner):
            return f"unsure({_printed(inner, quote)})"
        case Ask(words):
            return f"ask({quote(words)})"
        case Age(years):
            return f'age("{print_range(years)}")'
        case OfSex(sex):
            return sex
        case Item(number, nested):
            return f"{'item' if nested else 'following'}({number})"


def _has(leaf: Has, quote: Callable[[Phrase], str]) -> str:
    parts = [quote(leaf.name)]
    if leaf.value:
        parts.append(f'value="{print_range(leaf.value)}"')
        parts += [f"unit={_string(leaf.value.unit)}"] if leaf.value.unit else []
    if leaf.within:
        parts.append(f"within={_number(leaf.within)}")
    parts += (f"{field}=[{', '.join(map(quote, some))}]" for field in PHRASE_FIELDS if (some := getattr(leaf, field)))
    return f"has({', '.join(parts)})"
