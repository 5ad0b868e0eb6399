"""What the pipeline gets from a second reader. It is apart, so that a run without one imports no more than this."""

from collections.abc import Iterable, Iterator, Sequence

from eligo.core.records import Record
from eligo.documents.criterion import Reader
from eligo.meaning.reading.settling import Settled

# What the model wrote, by the digest of the request.
Answers = dict[str, str]

_NUMBERS_NAMED = 10


class Opinion(Record, frozen=True):
    """The reading that stands after the model was asked, and who wrote each line's form.

    `trouble` says why the model's is not part of it.
    """

    settled: Settled
    readers: Sequence[Reader]
    trouble: str | None = None


def warnings_of(opinions: Iterable[tuple[int, Opinion | None]]) -> Iterator[str]:
    """One for each kind of trouble. Each opinion comes after the index of its criterion."""
    numbers: dict[str, list[str]] = {}
    for index, opinion in opinions:
        if opinion and opinion.trouble:
            numbers.setdefault(opinion.trouble, []).append(str(index + 1))
    for trouble, own in numbers.items():
        more = f" and {len(own) - _NUMBERS_NAMED} more" if len(own) > _NUMBERS_NAMED else ""
        named = f"{'criteria' if len(own) > 1 else 'criterion'} {', '.join(own[:_NUMBERS_NAMED])}{more}"
        yield f"The second reader did not read {named}: {trouble}. The bundled reading stays."
