"""A form is true when the candidate passes. Its offsets point into the text of the criterion's `Passage`."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from eligo.core.records import Record
from eligo.documents.quantities import Limit
from eligo.documents.scope import Sex
from eligo.documents.span import Span

# Words of the text. Several spans, in order, make a phrase with gaps.
Phrase = tuple[Span, ...]
# The fields of `Has` that list phrases.
PHRASE_FIELDS = ("only", "but", "like", "same")


class Range(Record, frozen=True):
    """An open end is None. Without a `unit`, the numbers are in the one that the text gives them."""

    low: float | None = None
    high: float | None = None
    low_inclusive: bool | None = None
    high_inclusive: bool | None = None
    relative_to: Limit | None = None
    unit: str | None = None

    @property
    def opposite(self) -> "Range | None":
        """All other numbers, if those are one range."""
        if self.low is None:
            return Range(self.high, None, not self.high_inclusive, None, self.relative_to, self.unit)
        if self.high is None:
            return Range(None, self.low, None, not self.low_inclusive, self.relative_to, self.unit)
        return None

    def __contains__(self, number: float) -> bool:
        above = self.low is None or number > self.low or (number == self.low and bool(self.low_inclusive))
        return above and (
            self.high is None or number < self.high or (number == self.high and bool(self.high_inclusive))
        )


class Has(Record, frozen=True):
    """The candidate has, had, takes or underwent the thing, with this `value` and `within` so many days.

    All of `only` hold of it, and it is none of `but`. `like` lists its examples, and `same` other words for it.
    """

    name: Phrase
    value: Range | None = None
    within: float | None = None
    only: tuple[Phrase, ...] = ()
    but: tuple[Phrase, ...] = ()
    like: tuple[Phrase, ...] = ()
    same: tuple[Phrase, ...] = ()


class Age(Record, frozen=True):
    years: Range


class OfSex(Record, frozen=True):
    sex: Sex


class Ask(Record, frozen=True):
    """Only a person can say whether these words hold."""

    words: Phrase


class Item(Record, frozen=True):
    """Another criterion passes: the `number`th nested under this one or, if not `nested`, the `number`th after it."""

    number: int
    nested: bool = True


class Not(Record, frozen=True):
    form: "Form"


class AtLeast(Record, frozen=True):
    """With `k` of 1 this is "or", and with `k` of all the forms it is "and"."""

    k: int
    forms: tuple["Form", ...]

    @property
    def all(self) -> bool:
        return self.k == len(self.forms)


TRUE = AtLeast(0, ())


class If(Record, frozen=True):
    test: "Form"
    then: "Form"
    otherwise: "Form" = TRUE


class Unsure(Record, frozen=True):
    """A guess that is shown to people and applied to nobody: its truth is unknown."""

    form: "Form"


Leaf = Has | Age | OfSex | Ask | Item
Form = Leaf | Not | AtLeast | If | Unsure


def negation(form: Form) -> Form:
    return form.form if isinstance(form, Not) else Not(form)


def all_of(forms: Iterable[Form]) -> Form:
    """Nested "and"s are flattened."""
    parts = [part for form in forms for part in (form.forms if isinstance(form, AtLeast) and form.all else (form,))]
    return parts[0] if len(parts) == 1 else AtLeast(len(parts), tuple(parts))


def any_of(forms: Iterable[Form]) -> Form:
    """Nested "or"s are flattened."""
    parts = [part for form in forms for part in (form.forms if isinstance(form, AtLeast) and form.k == 1 else (form,))]
    return TRUE if TRUE in parts or not parts else parts[0] if len(parts) == 1 else AtLeast(1, tuple(parts))


class Place(Record, frozen=True):
    """A leaf where it stands. It is `wanted` if its truth helps to pass or, in the `test` of an "if", to meet that."""

    leaf: Leaf
    wanted: bool = True
    test: bool = False
    unsure: bool = False


def places(form: Form, *, wanted: bool = True, test: bool = False, unsure: bool = False) -> list[Place]:
    if isinstance(form, Has):  # Most are, and `match` is slow.
        return [Place(form, wanted, test, unsure)]
    match form:
        case Not():
            return places(form.form, wanted=not wanted, test=test, unsure=unsure)
        case AtLeast():
            return [place for inner in form.forms for place in places(inner, wanted=wanted, test=test, unsure=unsure)]
        case Unsure():
            return places(form.form, wanted=wanted, test=test, unsure=True)
        case If():
            branches = places(AtLeast(1, (form.then, form.otherwise)), wanted=wanted, test=test, unsure=unsure)
            return places(form.test, test=True, unsure=unsure) + branches
        case _:
            return [Place(form, wanted, test, unsure)]


def leaves(form: Form) -> list[Leaf]:
    return [place.leaf for place in places(form)]


def phrases(leaf: Leaf) -> Iterator[tuple[str, Phrase]]:
    """Each phrase of a leaf, after the name of its field."""
    if isinstance(leaf, Has):
        yield "name", leaf.name
        for field in PHRASE_FIELDS:
            for phrase in getattr(leaf, field):
                yield field, phrase
    elif isinstance(leaf, Ask):
        yield "ask", leaf.words


def rewrite(form: Form, change: Callable[[Leaf], Form | None]) -> Form:
    """The form with each leaf changed. A leaf that is changed to None is left out, as if the text had not named it."""
    return _rewritten(form, change) or TRUE


def _rewritten(form: Form, change: Callable[[Leaf], Form | None]) -> Form | None:
    if isinstance(form, Has):
        return change(form)
    match form:
        case Not(inner):
            return (changed := _rewritten(inner, change)) and negation(changed)
        case Unsure(inner):
            return (changed := _rewritten(inner, change)) and Unsure(changed)
        case AtLeast(k, forms) if forms:
            kept = [changed for inner in forms if (changed := _rewritten(inner, change))]
            if not kept:
                return None
            return all_of(kept) if k >= len(kept) else any_of(kept) if k == 1 else AtLeast(k, tuple(kept))
        case AtLeast():
            return form
        case If():
            test, then, otherwise = (_rewritten(part, change) for part in (form.test, form.then, form.otherwise))
            if test is None or (then or TRUE) == (otherwise or TRUE):
                return None if then == TRUE else then
            return replace(form, test=test, then=then or TRUE, otherwise=otherwise or TRUE)
        case _:
            return change(form)


def whole(forms: Sequence[Form], items: Callable[[int], Sequence[int]], line: int = 0) -> Form:
    """The forms of a line and of those nested under it, as one. An item that it does not name applies beside it."""
    nested = [whole(forms, items, item) for item in items(line)]
    named = leaves(forms[line])
    taken = rewrite(forms[line], lambda x: nested[x.number - 1] if isinstance(x, Item) and x.nested else x)
    return all_of([taken, *(form for number, form in enumerate(nested, start=1) if Item(number) not in named)])
