"""How common each category is among criteria and among trials (the paper's Tables 1 and 2)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from eligo.categories.builtin import CATEGORIES, GROUP_OF, NONE
from eligo.documents.criterion import CategoryScore, Criterion
from eligo.documents.document import Document
from eligo.evaluation.scores import share

# The registry's structured fields, by the category of the one criterion that they amount to.
_REGISTRY_FIELDS = {"age": ("minimum_age", "maximum_age"), "gender": ("sex",), "special": ("healthy_volunteers",)}


@dataclass(frozen=True, slots=True, kw_only=True)
class Frequency:
    criteria: int
    share_of_criteria: float | None
    mean_per_trial: float | None
    trials: int
    share_of_trials: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class PrevalenceTable:
    """The commonest first. A group counts a criterion once, however many of its categories that has."""

    trials: int
    criteria: int
    categories: dict[str, Frequency]
    groups: dict[str, Frequency]


@dataclass(frozen=True, slots=True, kw_only=True)
class CategoryFacts:
    name: str
    group: str | None
    paper_share_of_criteria: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Prevalence:
    """`text` counts the free text, and `with_registry` adds the structured fields. This is also the JSON's shape.

    Neither counts the lines that are no criteria (`not_criteria`), nor the documents that were empty or failed.
    """

    labels: str
    text: PrevalenceTable
    with_registry: PrevalenceTable
    categories: dict[str, CategoryFacts]
    trials_with_registry_fields: int
    not_criteria: int
    empty_documents: int
    failed_documents: int


@dataclass(slots=True)
class _Tally:
    """Counts for one kind of label: categories, or groups."""

    criteria: Counter[str] = field(default_factory=Counter)
    trials: Counter[str] = field(default_factory=Counter)

    def add(self, trial: Iterable[Iterable[str]]) -> None:
        counts = Counter(label for labels in trial for label in set(labels))
        self.criteria.update(counts)
        self.trials.update(counts.keys())

    def frequencies(self, labels: Iterable[str], criteria: int, trials: int) -> dict[str, Frequency]:
        return {
            label: Frequency(
                criteria=self.criteria[label],
                share_of_criteria=share(self.criteria[label], criteria),
                mean_per_trial=share(self.criteria[label], trials),
                trials=self.trials[label],
                share_of_trials=share(self.trials[label], trials),
            )
            for label in sorted(set(labels), key=lambda label: (-self.criteria[label], label))
        }


@dataclass(slots=True)
class _Counts:
    trials: int = 0
    criteria: int = 0
    categories: _Tally = field(default_factory=_Tally)
    groups: _Tally = field(default_factory=_Tally)

    def add(self, trial: list[list[str]], group_of: Mapping[str, str | None]) -> None:
        self.trials += 1
        self.criteria += len(trial)
        self.categories.add(trial)
        self.groups.add(filter(None, map(group_of.get, labels)) for labels in trial)

    def table(self, group_of: Mapping[str, str | None]) -> PrevalenceTable:
        return PrevalenceTable(
            trials=self.trials,
            criteria=self.criteria,
            categories=self.categories.frequencies(group_of, self.criteria, self.trials),
            groups=self.groups.frequencies(filter(None, group_of.values()), self.criteria, self.trials),
        )


def measure_prevalence(documents: Iterable[Document], *, all_labels: bool = False) -> Prevalence:
    """A criterion counts for its main category, as in the paper, or with `all_labels` for each of its categories."""
    text, with_registry = _Counts(), _Counts()
    group_of: dict[str, str | None] = {}
    other: Counter[str] = Counter()
    for document in documents:
        if document.status != "ok":
            other[document.status] += 1
            continue
        lines = counted_criteria(document, all_labels=all_labels).values()
        for category in (category for found in lines for category in found):
            group_of.setdefault(category.id, category.group or GROUP_OF.get(category.id))
        trial = [[category.id for category in found] for found in lines]
        other["not_criteria"] += len(document.criteria) - len(trial)
        structured = [[category] for category in registry_categories(document)]
        other["registry"] += bool(structured)
        for (label,) in structured:
            group_of.setdefault(label, GROUP_OF[label])
        text.add(trial, group_of)
        with_registry.add(trial + structured, group_of)

    # Among the paper's categories, one that never occurs is worth showing. Among a user's own, they are noise.
    papers = group_of.keys() <= CATEGORIES.keys()
    if papers:
        group_of = {**GROUP_OF, **group_of}
    facts = {
        label: CategoryFacts(
            name=CATEGORIES[label].name if label in CATEGORIES else label,
            group=group,
            paper_share_of_criteria=CATEGORIES[label].paper_share if papers else None,
        )
        for label, group in group_of.items()
    }
    return Prevalence(
        labels="all" if all_labels else "main",
        text=text.table(group_of),
        with_registry=with_registry.table(group_of),
        categories=facts,
        trials_with_registry_fields=other["registry"],
        not_criteria=other["not_criteria"],
        empty_documents=other["empty"],
        failed_documents=other["error"],
    )


def counted_criteria(document: Document, *, all_labels: bool) -> dict[int, list[CategoryScore]]:
    """By its index, the categories that each line counts for, unless it is no criterion."""
    return {
        index: [category for category in criterion.categories[: None if all_labels else 1] if category.id != NONE]
        for index, criterion in enumerate(document.criteria)
        if criterion.categories and criterion.categories[0].id != NONE
    }


def categories_only(document: Document) -> Document:
    """The little that `measure_prevalence` reads, and each criterion's words."""
    criteria = tuple(Criterion(start=0, end=0, text=c.text, categories=c.categories) for c in document.criteria)
    return Document(id=document.id, text="", status=document.status, registry=document.registry, criteria=criteria)


def registry_categories(document: Document) -> Iterator[str]:
    """A field counts whatever it says, as "Gender: Both" did on the registry's page. "N/A" is no age limit."""
    for category, fields in _REGISTRY_FIELDS.items():
        if any(str(document.registry.get(name, "")).strip().upper() not in ("", "N/A") for name in fields):
            yield category
