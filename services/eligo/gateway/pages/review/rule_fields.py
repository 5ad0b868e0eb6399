"""The editor's controls for a rule. A part's fields are named by its number in the outline: `p3.limit`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from werkzeug.datastructures import MultiDict

from eligo.core.errors import InputError
from eligo.documents.phrasing import phrase_number, phrase_unit
from eligo.documents.quantities import Value
from eligo.meaning.forms import binding
from eligo.meaning.forms.quoting import quoted
from eligo.meaning.forms.types import PHRASE_FIELDS, Age, Ask, Form, Has, Item, Leaf, OfSex, Phrase, Range
from eligo.meaning.passage import Passage
from eligo.review.amounts import read_age, read_limit, read_window, typed_limit
from eligo.review.outline import Kind, Part, RuleOutline
from eligo.review.selection import Selection, asked

Typed = MultiDict[str, str]

# Each way to join a group's parts, with whether it is negated.
JOINS: dict[str, tuple[Kind, bool]] = {
    "all of": ("all", False),
    "any of": ("any", False),
    "none of": ("any", True),
    "not all of": ("all", True),
    "at least": ("at_least", False),
    "fewer than": ("at_least", True),
}
_STEPS: dict[str, Callable[[RuleOutline, Part], Part]] = {
    "remove": RuleOutline.remove,
    "up": RuleOutline.move_up,
    "in": RuleOutline.move_in,
    "out": RuleOutline.move_out,
    "flatten": RuleOutline.flatten,
    "if": RuleOutline.make_conditional,
}
_BRANCHES = ("if", "then", "otherwise")


@dataclass(slots=True, kw_only=True)
class RuleRow:
    """A part as the editor shows it. `phrases` are a thing's qualifiers and the like: field, key and words."""

    number: int
    part: Part
    rows: list["RuleRow"]
    branch: str = ""
    has_above: bool = False
    in_group: bool = False
    sort: str = ""
    words: str = ""
    join: str = ""
    limit: str = ""
    unit: str = ""
    window: str = ""
    phrases: list[tuple[str, str, str]] = field(default_factory=list)

    def walk(self) -> Iterator["RuleRow"]:
        yield self
        for row in self.rows:
            yield from row.walk()


class RuleFields:
    """`name_of` words an item: "criterion 5"."""

    def __init__(self, form: Form, passage: Passage, line: int, name_of: Callable[[Item], str]) -> None:
        self.outline, self._passage, self._line, self._name_of = RuleOutline(form), passage, line, name_of
        self._numbers = {part: number for number, part in enumerate(self.outline.root.walk())}
        self.root = self._row(self.outline.root)

    def _row(self, part: Part) -> RuleRow:
        row = RuleRow(number=self._numbers[part], part=part, rows=[self._row(inner) for inner in part.parts])
        for at, inner in enumerate(row.rows):
            inner.branch = _BRANCHES[at] if part.kind == "if" else ""
            inner.in_group, inner.has_above = part.is_group, part.is_group and at > 0
        row.join = next((words for words, join in JOINS.items() if join == (part.kind, part.negated)), "")
        match part.leaf:
            case Has() as leaf:
                row.sort, row.words = "thing", self._quote(leaf.name)
                row.window = f"{phrase_number(leaf.within)} days" if leaf.within else ""
                said = ((name, at, phrase) for name in PHRASE_FIELDS for at, phrase in enumerate(getattr(leaf, name)))
                row.phrases = [(name, f"{name} {at}", self._quote(phrase)) for name, at, phrase in said]
                if value := self._value(leaf):
                    row.limit = typed_limit(value)
                    row.unit = phrase_unit(Value(start=0, end=0, unit=value.unit, relative_to=value.relative_to))
            case Age(years):
                row.sort, row.words, row.limit, row.unit = "age", "age", typed_limit(years), "years"
            case Ask(words):
                row.sort, row.words = "ask", self._quote(words)
            case OfSex(sex):
                row.words = sex
            case Item() as item:
                row.words = self._name_of(item)
        return row

    def _quote(self, phrase: Phrase) -> str:
        return quoted(self._passage.text, phrase)

    def _value(self, leaf: Has) -> Range | None:
        """With the unit that the text gives it."""
        if leaf.value is None or leaf.value.unit:
            return leaf.value
        amount = binding.nearest(self._passage, leaf.name, binding.value_amounts(self._passage, leaf.value))
        return replace(leaf.value, unit=amount.unit if amount else None)

    def read(self, typed: Typed) -> None:
        """Take in each field that differs from what was shown."""
        for row in self.root.walk():
            part, name = row.part, f"p{row.number}"
            if part.is_group and typed.get(f"{name}.join") in JOINS:
                part.kind, part.negated = JOINS[typed[f"{name}.join"]]
                part.k = typed.get(f"{name}.k", part.k, type=int)
                if part.kind == "at_least" and not 1 <= part.k <= len(part.parts):
                    raise InputError(f"That group has {len(part.parts)} parts, so its count is from 1 to that.")
            elif f"{name}.negated" in typed:
                part.negated = typed[f"{name}.negated"] == "yes"
            limit, unit, window = (
                typed.get(f"{name}.{key}", getattr(row, key)).strip() for key in ("limit", "unit", "window")
            )
            if isinstance(part.leaf, Age) and limit != row.limit:
                part.leaf = Age(read_age(limit))
            elif isinstance(part.leaf, Has):
                leaf = _without(part.leaf, typed.getlist(f"{name}.drop"))
                if (limit, unit) != (row.limit, row.unit):
                    leaf = replace(leaf, value=self._limit(leaf, limit, unit, same_unit=unit == row.unit))
                if window != row.window:
                    leaf = replace(leaf, within=read_window(window) if window else None)
                part.leaf = leaf

    def _limit(self, leaf: Has, limit: str, unit: str, *, same_unit: bool) -> Range | None:
        if not limit:
            return None
        value, old = read_limit(limit if same_unit else f"{limit} {unit}"), self._value(leaf)
        if old and same_unit and not (value.unit or value.relative_to):
            return replace(value, unit=None if old.relative_to else old.unit, relative_to=old.relative_to)
        return value

    def act(self, verb: str, target: str, selection: Selection) -> int:
        """Do what a button says to the part with the number `target`. Gives the number of the part to go on with."""
        outline = self.outline
        chosen = next((row.part for row in self.root.walk() if str(row.number) == target), None)
        if verb in ("name", "value", "within", *PHRASE_FIELDS):
            part = chosen or selection.nearest_thing(outline)
            part.leaf = selection.said_of(part.leaf, verb)
        elif new := self._new_leaf(verb, selection):
            barred = self._passage.section == "exclusion" and not isinstance(new, Item)
            part = outline.add(new, chosen or outline.root, barred=barred)
        elif chosen and verb in _STEPS and (chosen.is_group or verb != "flatten"):
            part = _STEPS[verb](outline, chosen)
        elif chosen and verb == "to-ask":
            part = chosen
            part.kind, part.leaf, part.parts = "leaf", asked(part, self._passage, self._line), []
        elif chosen and verb == "to-thing" and isinstance(chosen.leaf, Ask):
            part = chosen
            part.leaf = replace(selection, words=self._quote(chosen.leaf.words), at=chosen.leaf.words[0][0]).thing()
        else:
            raise InputError("The editor has no such step.")
        # A group that is left with one part is that part from now on.
        lasting = [other for other in outline.root.walk() if len(other.parts) != 1 or other is part]
        return lasting.index(part) if part in lasting else 0

    def _new_leaf(self, verb: str, selection: Selection) -> Leaf | None:
        items = {f"item-{n}": Item(n) for n in range(1, len(self._passage.items(self._line)) + 1)}
        if verb == "thing":
            return selection.thing()
        if verb == "age":
            return Age(read_age(selection.words))
        return Ask(selection.phrase) if verb == "ask" else (items | {"following": Item(1, nested=False)}).get(verb)


def _without(leaf: Has, dropped: list[str]) -> Has:
    kept = {
        name: tuple(phrase for at, phrase in enumerate(getattr(leaf, name)) if f"{name} {at}" not in dropped)
        for name in PHRASE_FIELDS
    }
    return replace(leaf, **kept)  # type: ignore[arg-type]
