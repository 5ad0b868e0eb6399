"""Clusters, schemes, training reports and prevalence as tables for the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from eligo.categories.choices import LEARNER_NAMES, REPRESENTATION_NAMES
from eligo.categories.clustering.summary import Cut
from eligo.categories.prevalence import Frequency, Prevalence
from eligo.categories.report import ClassifierScores, PairedTest, TrainingReport
from eligo.cli.showing.terminal import printable
from eligo.documents.phrasing import counted

_LONGEST_EXAMPLE = 110


def print_cut(cut: Cut, console: Console) -> None:
    # A handful of criteria may have no sizeable cluster, and then the small ones are all there is to see.
    shown = cut.clusters[: cut.sizeable or None]
    rows = (
        (
            cluster.id,
            f"{cluster.size:,}",
            "\n".join([cluster.name, *(f"  {each.share:.0%} {each.name}" for each in cluster.semantic_types[:3])]),
            ", ".join(term.text for term in cluster.terms),
            "\n".join(f"· {_shortened(criterion.text)}" for criterion in cluster.typical[:3]),
        )
        for cluster in shown
    )
    columns = (">Cluster", ">Size", "Suggested name, semantic types", "Terms", "Typical criteria")
    table = _table(None, columns, rows, leading=1, expand=True)
    for column, ratio in zip(table.columns[2:], (4, 2, 5), strict=True):
        column.ratio = ratio
    console.print(table)
    how = "" if cut.threshold is None else f", cut at a correlation of {cut.threshold:g}"
    console.print(
        f"{cut.criteria:,} criteria of {counted(cut.trials, 'trial')}; {cut.linkage} linkage on {cut.features}{how}."
    )
    held = sum(cluster.size for cluster in cut.clusters[: cut.sizeable])
    console.print(
        f"Clusters of {cut.min_size:,} or more: {cut.sizeable:,}, holding {held:,} criteria. "
        f"Smaller: {len(cut.clusters) - cut.sizeable:,}, holding {cut.criteria - cut.unclustered - held:,}. "
        f"Unclustered, with no known term: {cut.unclustered:,}."
    )


def print_scheme(card: Mapping[str, Any], console: Console) -> None:
    rows = [
        (
            category["id"],
            category["name"],
            category["group"] or "",
            f"{category['criteria']:,}",
            " ".join(map(str, category["clusters"])),
        )
        for category in card["categories"]
    ]
    columns = ("Category", "Name", "Group", ">Criteria", "Clusters")[: None if card["criteria"] else 3]
    console.print(_table(None, columns, (row[: len(columns)] for row in rows)))
    if card["criteria"]:
        console.print(f"It labels {card['labelled']:,} of {card['criteria']:,} criteria.")


def print_report(report: TrainingReport, console: Console) -> None:
    console.print(f"{report.data}, in {len(report.categories)} categories.\n")
    measures = (">Macro P", ">R", ">F1", ">Weighted P", ">R", ">F1")
    if report.validations:
        rows = (
            (LEARNER_NAMES[found.classifier], found.features, *_averages(found.scores), f"{found.train_seconds:.2f}")
            for found in report.validations
        )
        title = f"The main category, {report.folding}"
        console.print(_table(title, ("Classifier", "Features", *measures, ">Training (s)"), rows))
        _print_by_category(report, console)
    if report.curves:
        names = [f">{REPRESENTATION_NAMES[curve.features]}" for curve in report.curves]
        points = zip(*(curve.points for curve in report.curves), strict=True)
        curve_rows = [(f"{each[0].size:,}", *(_number(point.weighted_f1) for point in each)) for each in points]
        curve_rows.append(("Level from", *(f"{curve.level_from:,}" for curve in report.curves)))
        console.print(_table("The tree's learning curve, weighted F1", (">Criteria", *names), curve_rows))
    if report.test:
        title = f"The stored model on the test set ({report.test.main.items:,} criteria)"
        console.print(_table(title, measures, [_averages(report.test)]))
    for where, scores in (("folds", report.chosen and report.chosen.scores), ("test set", report.test)):
        if scores and scores.all_labels:
            console.print(f"Micro F1 over all labels, on the {where}: {_number(scores.all_labels.f1)}.")
    name = f" ({printable(report.name)})" if report.name else ""
    console.print(f"Model {report.model}{name}: {LEARNER_NAMES[report.classifier]} on {report.features} features.")


def print_prevalence(found: Prevalence, console: Console) -> None:
    text, both = found.text, found.with_registry
    measures = (">Criteria", ">Per trial", ">Trials")
    columns = (*measures, ">With fields:\ncriteria", ">\nper trial", ">\ntrials")[
        : 6 if found.trials_with_registry_fields else 3
    ]

    def rows(plain: Mapping[str, Frequency], more: Mapping[str, Frequency]) -> Iterable[Sequence[object]]:
        return ((label, *(*_shares(plain[label]), *_shares(more[label]))[: len(columns)]) for label in plain)

    console.print(_table(None, ("Category", *columns), rows(text.categories, both.categories)))
    if text.groups:
        console.print(_table(None, ("Group", *columns), rows(text.groups, both.groups)))
    console.print(
        f"{text.criteria:,} criteria of {text.trials:,} trials, of which {found.trials_with_registry_fields:,} have "
        f"the registry's structured fields. Not counted: {found.not_criteria:,} lines that are no criteria, "
        f"{found.empty_documents:,} empty documents and {found.failed_documents:,} that failed."
    )


def _print_by_category(report: TrainingReport, console: Console) -> None:
    assert report.chosen
    classes = report.chosen.scores.main.classes
    mean = report.by_category[-1] if report.by_category else None
    rows = (
        (
            label,
            f"{size:,}",
            *map(_number, (classes[label].precision, classes[label].recall, classes[label].f1)),
            *(map(_number, (mean.types[label], mean.words[label])) if mean else ()),
        )
        for label, size in report.categories.items()
    )
    five = (">Mean F1 of the five: types", ">words") if mean else ()
    title = f"By category: {LEARNER_NAMES[report.classifier]}"
    console.print(_table(title, ("Category", ">Criteria", ">P", ">R", ">F1", *five), rows))
    tests = [
        _test(f"{LEARNER_NAMES[each.classifier] if each.classifier else 'Mean of the five'}, by category", each.test)
        for each in report.by_category
    ]
    if report.by_classifier:
        tests.append(_test("Macro F1, by classifier", report.by_classifier))
        columns = ("Pairs", ">Types win", ">Words win", ">Mean difference", ">t", ">p")
        console.print(_table("Types against words: paired t-tests of F1", columns, tests))


def _table(title: str | None, columns: Sequence[str], rows: Iterable[Sequence[object]], **style: Any) -> Table:
    """A column whose name starts with `>` holds numbers."""
    headed = (
        Column(name[1:], justify="right", no_wrap=True) if name.startswith(">") else Column(name, overflow="fold")
        for name in columns
    )
    table = Table(*headed, title=title, title_justify="left", box=box.SIMPLE_HEAD, **style)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    return table


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def _averages(scores: ClassifierScores) -> list[str]:
    means = (scores.main.macro, scores.main.weighted)
    return [_number(value) for mean in means for value in (mean.precision, mean.recall, mean.f1)]


def _test(name: str, test: PairedTest) -> tuple[object, ...]:
    p = "–" if test.p is None else f"{test.p:.2g}"
    return name, test.types_better, test.words_better, f"{test.mean_difference:+.3f}", _number(test.t), p


def _shares(found: Frequency) -> tuple[str, str, str]:
    return (
        f"{found.share_of_criteria or 0:.2%}",
        f"{found.mean_per_trial or 0:.2f}",
        f"{found.share_of_trials or 0:.1%}",
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_EXAMPLE else f"{text[: _LONGEST_EXAMPLE - 1]}…"
