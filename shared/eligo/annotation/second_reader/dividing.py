"""One form for a criterion with its items, divided among their lines: the reverse of `whole`."""

from eligo.meaning.forms.binding import age_amounts
from eligo.meaning.forms.types import (
    TRUE,
    Age,
    AtLeast,
    Form,
    If,
    Item,
    Leaf,
    Not,
    all_of,
    any_of,
    leaves,
    negation,
    phrases,
)
from eligo.meaning.passage import Passage


def by_line(form: Form, passage: Passage) -> list[Form]:
    """An item gets the first part that names only its things. What is left stays with its lead-in."""
    forms = [form, *[TRUE] * (len(passage.lines) - 1)]
    for line in range(len(forms)):
        if passage.items(line):
            forms[line] = _Dividing(passage, line, forms).divided(forms[line])
    return forms


class _Dividing:
    def __init__(self, passage: Passage, line: int, forms: list[Form]) -> None:
        self._passage, self._items, self._forms = passage, passage.items(line), forms

    def divided(self, form: Form) -> Form:
        if (item := self._item_of(form)) and self._forms[item] == TRUE:
            self._forms[item] = form
            return Item(self._items.index(item) + 1)
        match form:
            case Not(AtLeast(k, forms)) if forms:  # An item's form is true on passing, so the "not" goes with it.
                return self.divided(AtLeast(len(forms) - k + 1, tuple(map(negation, forms))))
            case AtLeast(k, forms) if forms and (form.all or k == 1):
                joined = all_of if form.all else any_of
                groups: dict[int, list[Form]] = {}
                for position, part in enumerate(forms):
                    groups.setdefault(self._item_of(part) or -position, []).append(part)
                return joined(self.divided(joined(group)) for group in groups.values()) if len(groups) > 1 else form
            case AtLeast(k, forms):
                return AtLeast(k, tuple(map(self.divided, forms)))
            case If(test, then, otherwise):
                return If(test, self.divided(then), self.divided(otherwise))
        return form

    def _item_of(self, form: Form) -> int | None:
        lines = (line for leaf in leaves(form) if (line := self._line_of(leaf)) is not None)
        items = {next((at for at in self._passage.lines[line].path if at in self._items), None) for line in lines}
        return items.pop() if len(items) == 1 else None

    def _line_of(self, leaf: Leaf) -> int | None:
        """The last that it quotes, since an item may say only what restricts its lead-in's thing."""
        spans = [span for part, phrase in phrases(leaf) if part in ("name", "ask", "only") for span in phrase]
        if isinstance(leaf, Age):
            spans = [self._passage.span(amount) for amount in age_amounts(self._passage, leaf.years)[:1]]
        return self._passage.line_at(max(spans)[0]) if spans else None
