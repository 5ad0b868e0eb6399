"""Reading the notation. It has Python's syntax, and is only ever parsed: nothing in it is run."""

import ast
import math
import re
import warnings

from msgspec.structs import replace

from eligo.core.errors import InputError
from eligo.core.records import Record
from eligo.core.regexes import regex
from eligo.meaning.forms.quoting import Finder, Quote
from eligo.meaning.forms.types import (
    PHRASE_FIELDS,
    TRUE,
    Age,
    Ask,
    AtLeast,
    Form,
    Has,
    If,
    Item,
    Not,
    OfSex,
    Phrase,
    Range,
    Unsure,
)
from eligo.meaning.passage import Passage

# A form may quote its text many times over, as when a long exception is shared by a long list.
LONGEST_FORM = 2_000_000
DEEPEST_FORM = 60

_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*"
_LIMIT = r"\s*(ULN|LLN)?"
_BOUND = regex(rf"([<>]=?|[≤≥]){_NUMBER}{_LIMIT}", re.ASCII)
_INTERVAL = regex(rf"([\[(]){_NUMBER},{_NUMBER}([\])]){_LIMIT}", re.ASCII)


class FormLabel(Record, frozen=True):
    """What a labeller wrote: the forms that the English equally allows, and the things that ask nothing."""

    forms: tuple[Form, ...]
    moot: tuple[Phrase, ...] = ()


def parse_form(written: str, passage: Passage, line: int | None = None) -> Form:
    """The form of one line of the passage, or of all of it. Raises `InputError` with what to mend."""
    return parse_label(written, passage, line).forms[0]


def parse_label(written: str, passage: Passage, line: int | None = None) -> FormLabel:
    """Forms and `moot(…)`, parted by commas."""
    if len(written) > LONGEST_FORM:
        raise InputError(f"A form has at most {LONGEST_FORM:,} characters.")
    try:
        with warnings.catch_warnings(action="ignore"):
            top = ast.parse(f"({written}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"The form cannot be read: {getattr(error, 'msg', 'it is too deeply nested')}.") from None
    forms: list[Form] = []
    moot: list[Phrase] = []
    nodes = top.elts if isinstance(top, ast.Tuple) else [top]
    aside = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "moot"]
    for node in nodes:
        if node not in aside:
            quotes = (n.value for part in (node, *aside) for n in ast.walk(part) if isinstance(n, ast.Constant))
            finder = Finder(passage, line, (words for words in quotes if isinstance(words, str)))
            forms.append(_Parser(passage, line, finder).form(node, 0))
    if not forms:
        raise InputError("The form is empty. Write True for a criterion that asks nothing.")
    for node in aside:
        moot += (phrase for words in node.args for phrase in finder.places(_quote(words).words))
    return FormLabel(tuple(forms), tuple(moot))


def parse_range(written: str) -> Range:
    if bound := _BOUND.fullmatch(written.strip()):
        sign, number, limit = bound.groups()
        closed = sign not in ("<", ">")
        if sign[0] in ">≥":
            return Range(_finite(number), None, closed, None, limit)  # type: ignore[arg-type]
        return Range(None, _finite(number), None, closed, limit)  # type: ignore[arg-type]
    if interval := _INTERVAL.fullmatch(written.strip()):
        opening, low, high, closing, limit = interval.groups()
        if _finite(low) <= _finite(high):
            return Range(float(low), float(high), opening == "[", closing == "]", limit)  # type: ignore[arg-type]
    raise InputError(f'{written[:40]!r} is no range. Write one as ">= 9", "< 2.5 ULN", "[7, 10]" or "(3, 5]".')


def _finite(number: str | float) -> float:
    if len(str(number)) > 40 or not math.isfinite(float(number)):
        raise InputError("A number in the form is too large.")
    return float(number)


class _Parser(Record, frozen=True):
    passage: Passage
    line: int | None
    finder: Finder

    def form(self, node: ast.expr, depth: int) -> Form:
        if depth > DEEPEST_FORM:
            raise InputError(f"A form is nested at most {DEEPEST_FORM} deep.")
        match node:
            case ast.BoolOp(op, values):
                forms = tuple(self.form(value, depth + 1) for value in values)
                return AtLeast(len(forms) if isinstance(op, ast.And) else 1, forms)
            case ast.UnaryOp(ast.Not(), operand):
                return Not(self.form(operand, depth + 1))
            case ast.IfExp(test, then, otherwise):
                return If(*(self.form(part, depth + 1) for part in (test, then, otherwise)))
            case ast.Call(ast.Name("at_least"), [ast.Constant(int(k)), *rest], []):
                if not 1 <= k <= len(rest):
                    raise InputError(f"at_least needs a count from 1 to {len(rest)}, the number of its forms.")
                return AtLeast(k, tuple(self.form(part, depth + 1) for part in rest))
            case ast.Call(ast.Name("unsure"), [inner], []):
                return Unsure(self.form(inner, depth + 1))
        return self._leaf(node)

    def _leaf(self, node: ast.expr) -> Form:
        match node:
            case ast.Constant(True):
                return TRUE
            case ast.Name("female"):
                return OfSex("female")
            case ast.Name("male"):
                return OfSex("male")
            case ast.Call(ast.Name("age"), [ast.Constant(str(years))], []) if not parse_range(years).relative_to:
                return Age(parse_range(years))
            case ast.Call(ast.Name("ask"), [words], []):
                return Ask(self.finder.name(_quote(words), {}, ()))
            case ast.Call(ast.Name("has"), [words], keywords):
                return self._has(_quote(words), {keyword.arg or "**": keyword.value for keyword in keywords})
            case ast.Call(ast.Name("item"), [ast.Constant(int(number))], []):
                if not 1 <= number <= (items := len(self.passage.items(self.line or 0))):
                    raise InputError(f"The criterion has {items} nested items, so item(…) cannot name that one.")
                return Item(number)
            case ast.Call(ast.Name("following"), [ast.Constant(int(number))], []) if number > 0 and not self.line:
                return Item(number, nested=False)
        raise InputError(f"The form is not in the notation, from its character {max(node.col_offset, 1)} on.")

    def _has(self, quote: Quote, given: dict[str, ast.expr]) -> Has:
        if unknown := sorted(given.keys() - {"value", "unit", "within", *PHRASE_FIELDS}):
            raise InputError(f"has(…) takes value, unit, within, {', '.join(PHRASE_FIELDS)}, and no {unknown[0][:40]}.")
        value = parse_range(_text(given["value"], "value")) if "value" in given else None
        if "unit" in given:
            if value is None:
                raise InputError("A unit needs a value.")
            value = replace(value, unit=_text(given["unit"], "unit"))
        within = _days(given["within"]) if "within" in given else None
        parts = {field: _quotes(given[field], field) for field in PHRASE_FIELDS if field in given}
        return self.finder.has(quote, value, within, parts)


def _text(node: ast.expr, field: str) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    raise InputError(f"{field} is written between quotation marks.")


def _days(node: ast.expr) -> float:
    if isinstance(node, ast.Constant) and type(node.value) in (int, float) and 0 < node.value < 1e300:  # type: ignore[operator]
        return float(node.value)  # type: ignore[arg-type]
    raise InputError("within is a number of days, above 0.")


def _quote(node: ast.expr) -> Quote:
    match node:
        case ast.Call(ast.Name("nth"), [words, ast.Constant(int(number))], []) if abs(number) < 10**6:
            return Quote(_text(words, "A phrase"), number)
    return Quote(_text(node, "A phrase"))


def _quotes(node: ast.expr, field: str) -> list[Quote]:
    if not isinstance(node, ast.List | ast.Tuple):
        raise InputError(f'{field} is a list, as in {field}=["…"].')
    return [_quote(element) for element in node.elts]
