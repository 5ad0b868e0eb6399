"""A form as an indented list whose parts a person rearranges."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from eligo.core.errors import InputError
from eligo.meaning.forms.types import TRUE, AtLeast, Form, If, Leaf, Not, Unsure

Kind = Literal["all", "any", "at_least", "if", "leaf", "nothing"]


@dataclass(eq=False, slots=True)
class Part:
    """An "if" has three parts: its test, what then holds, and what holds otherwise."""

    kind: Kind
    parts: list["Part"] = field(default_factory=list)
    leaf: Leaf | None = None
    k: int = 1
    negated: bool = False
    unsure: bool = False

    @classmethod
    def of(cls, form: Form) -> "Part":
        match form:
            case Not(inner):
                part = cls.of(inner)
                return replace(part, negated=not part.negated)
            case Unsure(inner):
                return replace(cls.of(inner), unsure=True)
            case If(test, then, otherwise):
                return cls("if", [cls.of(test), cls.of(then), cls.of(otherwise)])
            case AtLeast(k, forms):
                kind: Kind = "nothing" if not forms else "any" if k == 1 else "all" if form.all else "at_least"
                return cls(kind, [cls.of(inner) for inner in forms], k=k)
        return cls("leaf", leaf=form)

    @property
    def is_group(self) -> bool:
        return self.kind in ("all", "any", "at_least")

    def form(self) -> Form:
        forms = tuple(part.form() for part in self.parts)
        if self.kind == "if":
            form: Form = If(*forms)
        elif len(forms) > 1:
            form = AtLeast({"all": len(forms), "any": 1}.get(self.kind, min(self.k, len(forms))), forms)
        else:
            form = forms[0] if forms else self.leaf or TRUE
        if self.negated and form != TRUE:
            form = form.form if isinstance(form, Not) else Not(form)
        return Unsure(form) if self.unsure else form

    def walk(self) -> Iterator["Part"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def sure(form: Form) -> Form:
    """With its guesses applied."""
    match form:
        case Unsure(inner):
            return sure(inner)
        case Not(inner):
            return Not(sure(inner))
        case AtLeast(k, forms):
            return AtLeast(k, tuple(map(sure, forms)))
        case If(test, then, otherwise):
            return If(sure(test), sure(then), sure(otherwise))
    return form


class RuleOutline:
    """Any tree can be made of any other by these steps. Each gives the part that a person then has in hand."""

    def __init__(self, form: Form) -> None:
        self._top = Part("all", [Part.of(form)])

    @property
    def root(self) -> Part:
        return self._top.parts[0]

    def form(self) -> Form:
        return self.root.form()

    def parent(self, part: Part) -> Part | None:
        return next((other for other in self.root.walk() if part in other.parts), None)

    def above(self, part: Part) -> Part | None:
        """The part before it in its group."""
        parent = self.parent(part)
        at = parent.parts.index(part) if parent and parent.is_group else 0
        return parent.parts[at - 1] if parent and at else None

    def add(self, leaf: Leaf, part: Part, *, barred: bool) -> Part:
        """Into a group, or beside any other part and of its sign. The first thing of a rule is `barred` or not."""
        new, parent = Part("leaf", leaf=leaf), self.parent(part)
        if part.kind == "nothing":
            new.negated = barred and parent is None
            self._swap(part, new)
        elif part.is_group:
            new.negated = all(other.negated for other in part.parts)
            part.parts.append(new)
        elif parent and parent.is_group:
            new.negated = part.negated
            parent.parts.insert(parent.parts.index(part) + 1, new)
        else:
            self._swap(part, Part("any" if part.negated else "all", [part, new], negated=part.negated))
            part.negated = False
        return new

    def remove(self, part: Part) -> Part:
        """Without its test, an "if" holds for everybody."""
        parent = self.parent(part)
        if parent and parent.is_group:
            parent.parts.remove(part)
            return parent if parent.parts else self.remove(parent)
        if parent and part is parent.parts[0]:
            return self._swap(parent, replace(parent.parts[1], negated=parent.negated != parent.parts[1].negated))
        return self._swap(part, Part("nothing"))

    def move_up(self, part: Part) -> Part:
        parent, above = self._with_above(part)
        at = parent.parts.index(above)
        parent.parts[at : at + 2] = part, above
        return part

    def move_in(self, part: Part) -> Part:
        """Into the group above it, or into a new group with the part above it."""
        parent, above = self._with_above(part)
        parent.parts.remove(part)
        if above.is_group:
            above.parts.append(part)
            return part
        return self._swap(above, Part("any" if parent.kind == "all" else "all", [above, part]))

    def move_out(self, part: Part) -> Part:
        """It stays barred if its group barred it. Out of the outermost group, it is asked beside that."""
        if (parent := self.parent(part)) is None or not parent.is_group:
            raise InputError("That part is in no group.")
        parent.parts.remove(part)
        part.negated = part.negated != parent.negated
        if (outer := self.parent(parent)) and outer.is_group:
            outer.parts.insert(outer.parts.index(parent) + 1, part)
        else:
            kind: Kind = "any" if parent.kind == "all" and not parent.negated else "all"
            self._swap(parent, Part(kind, [parent, part]))
        if not parent.parts:
            self.remove(parent)
        return part

    def flatten(self, part: Part) -> Part:
        """The parts of its inner groups become its own. They stay barred if their group barred them."""
        while inner := next((inner for inner in part.parts if inner.is_group), None):
            at = part.parts.index(inner)
            part.parts[at : at + 1] = (replace(own, negated=own.negated != inner.negated) for own in inner.parts)
        return part

    def make_conditional(self, part: Part) -> Part:
        """It is asked only of those of whom the part above it holds."""
        parent, above = self._with_above(part)
        parent.parts.remove(part)
        if parent.negated and parent.kind == "any":  # "None of" bars each of its parts, which is then said of each.
            for other in (*parent.parts, part):
                other.negated = other.negated != (other is not above)
            parent.kind, parent.negated = "all", False
        return self._swap(above, Part("if", [above, part, Part("nothing")]))

    def _with_above(self, part: Part) -> tuple[Part, Part]:
        if not (parent := self.parent(part)) or not (above := self.above(part)):
            raise InputError("That part has none above it in its group.")
        return parent, above

    def _swap(self, old: Part, new: Part) -> Part:
        parts = (self.parent(old) or self._top).parts
        parts[parts.index(old)] = new
        return new
