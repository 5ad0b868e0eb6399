"""What the editor's fields and buttons ask of a criterion. The draft travels with the page: nothing is kept for it."""

from dataclasses import replace

from eligo.categories.builtin import NONE
from eligo.documents.criterion import CategoryScore
from eligo.gateway.choosing import EditorChoices
from eligo.gateway.pages.review.entity_fields import ask_for_suggestions, entity_changes, key_for
from eligo.gateway.pages.review.rule_fields import RuleFields, Typed
from eligo.meaning.forms.parsing import parse_form
from eligo.meaning.forms.printing import print_form
from eligo.meaning.forms.types import Form, Item, rewrite
from eligo.review.corrections import Edit
from eligo.review.outline import sure
from eligo.review.reviewing import Review
from eligo.review.selection import Selection

# Buttons that leave the rule as its fields have it.
_PLAIN = ("save", "preview", "live", "entity", "suggest", "none", "split", "join")


class Drafting:
    """`form` is the draft as far as it could be read, and `preview` the review as saving would leave it."""

    def __init__(self, review: Review, index: int, choices: EditorChoices, typed: Typed) -> None:
        self.review, self.index, self.choices, self.typed = review, index, choices, typed.copy()
        self.meaning, self.line = review.meaning(index)
        self.form = sure(self.meaning.forms[self.line])
        self.preview = review
        self.opened: int | None = None

    def rule_fields(self) -> RuleFields:
        return RuleFields(self.form, self.meaning.passage, self.line, self._name_of)

    def written(self) -> str:
        return print_form(self.form, self.meaning.passage, self.line)

    def _name_of(self, item: Item) -> str:
        criteria, nested = self.review.document.criteria, self.meaning.passage.items(self.line)
        later = [at for at in range(self.index + 1, len(criteria)) if criteria[at].parent is None]
        named = [self.meaning.family.criteria[at] for at in nested] if item.nested else later
        return f"criterion {named[item.number - 1] + 1}" if item.number <= len(named) else "a missing criterion"

    def edits(self, action: str) -> list[Edit]:
        """Read the fields, and do what the button says."""
        verb, _, target = action.partition(" ")
        typed, passage = self.typed, self.meaning.passage
        selection = Selection(passage, self.line, typed.get("words", ""), typed.get("at", type=int))
        first = Edit(criterion=self.index)
        if "draft" in typed:
            form = self._form(verb, target or typed.get("to", ""), selection)
            unchanged = _tidy(form) == _tidy(self.meaning.forms[self.line])
            written = None if unchanged else print_form(_tidy(form), passage, self.line)
            first = replace(first, form=written, accept=verb != "save-line")
        if verb == "entity":
            typed.add("added", key_for([self.meaning.family.to_source(span) for span in selection.phrase]))
        if verb == "none":
            typed["main"] = NONE
        elif verb in ("thing", "ask", "age") and typed.get("main") == NONE:  # It is a criterion after all.
            typed.pop("main")
        drafted = self.review.revised(first)
        if verb == "suggest":
            ask_for_suggestions(drafted, self.index, target, typed)
        entities = tuple(entity_changes(self.review, drafted, self.index, self.choices, typed))
        edits = [first, Edit(criterion=self.index, entities=entities, categories=self._categories())]
        self.preview = drafted.revised(edits[1])
        if "draft" in typed:
            self._go_on_from(form, drafted, live=verb == "live")
        if verb.endswith("split"):
            edits.append(Edit(criterion=self.index, split=self.meaning.family.to_source(selection.phrase[0])[0]))
        elif verb.endswith("join"):
            edits.append(Edit(criterion=self.index, join=True))
        return edits

    def _form(self, verb: str, target: str, selection: Selection) -> Form:
        """A form that was typed takes the place of the outline's fields."""
        typed, passage = self.typed, self.meaning.passage
        is_typed = typed.get("form", "").split() != typed.get("shown", "").split()
        self.form = parse_form(typed["draft"], passage, self.line)
        if is_typed:
            return parse_form(typed["form"], passage, self.line)
        fields = self.rule_fields()
        fields.read(typed)
        if verb.partition("-")[0] not in _PLAIN:
            self.opened = fields.act(verb, target, selection)
        return fields.outline.form()

    def _go_on_from(self, form: Form, drafted: Review, *, live: bool) -> None:
        """What a role or a removed entity did to the rule shows in the outline, unless that is to keep its fields."""
        followed = self.preview.document.criteria[self.index].form != drafted.document.criteria[self.index].form
        self.form = self.preview.meaning(self.index)[0].forms[self.line] if followed and not live else form

    def _categories(self) -> tuple[CategoryScore, ...] | None:
        if "main" not in self.typed:
            return None
        chosen = self.choices.categories([self.typed["main"], *self.typed.getlist("also")])
        new, old = ([c.id for c in some] for some in (chosen, self.review.document.criteria[self.index].categories))
        marked = new == [NONE] and self.typed.get("action") == "none"
        return None if (new[:1], set(new)) == (old[:1], set(old)) and not marked else chosen


def _tidy(form: Form) -> Form:
    """Without double negations, or a group inside one of its own kind."""
    return rewrite(form, lambda leaf: leaf)
