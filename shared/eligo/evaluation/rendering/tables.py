"""The report's tables as plain text cells, which the terminal and the HTML page both draw."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from eligo.evaluation.alignment import MatchKind
from eligo.evaluation.protocols import PROTOCOLS
from eligo.evaluation.report import EvaluationReport, F1Difference, Interval, PatternCount, Unexplained
from eligo.evaluation.scores import Score, commonest_first, share
from eligo.evaluation.terms import ABSORPTIONS_TO_JUDGE

UNDEFINED = "n/a"
PRF = ("Precision", "Recall", "F1")


@dataclass(frozen=True, slots=True)
class ReportTable:
    """`words` are the columns that hold text; the others hold figures. `left_out` counts rows beyond the limit."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    words: tuple[int, ...] = (0,)
    left_out: int = 0


def decimal(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:.3f}"


def percent(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:.1%}"


def listed(counts: Mapping[str, int], limit: int | None = None) -> str:
    rest = f" and {len(counts) - limit:,} more" if limit and len(counts) > limit else ""
    return ", ".join(f"{name} ({count:,})" for name, count in islice(counts.items(), limit)) + rest


def heading(report: EvaluationReport) -> list[str]:
    """What was scored, and how."""
    options, documents = report.options, report.documents
    lines = [
        f"Protocol {report.protocol}: {PROTOCOLS[options.protocol].description}.",
        f"Documents scored: {documents.scored:,} (gold {documents.gold:,}, predicted {documents.predicted:,}). "
        f"Trials: {documents.trials:,}. References: {report.strict.gold:,}. Predictions: {report.strict.predicted:,}.",
    ]
    if options.types:
        lines.append(f"Only these types: {', '.join(options.types)}.")
    if options.label_map:
        lines.append(f"Renamed: {', '.join(f'{old} to {new}' for old, new in options.label_map.items())}.")
    if options.ignore_set_aside:
        lines.append("Predictions in stretches that the gold set aside are ignored.")
    if report.not_scored:
        lines.append(f"Not scored, as there are none to compare: {', '.join(report.not_scored)}.")
    return lines


def unexplained_title(group: Unexplained) -> str:
    return group.kind + {True: ", right type", False: ", wrong type", None: ""}[group.correct]


def notices(report: EvaluationReport, limit: int) -> ReportTable:
    """A count for each kind of notice, and the first few documents that it is about."""
    groups: dict[tuple[str, str, str], list[str]] = {}
    for notice in report.documents.notices:
        about = f"{notice.document}: {notice.detail}" if notice.detail else notice.document
        groups.setdefault((notice.side, notice.problem, notice.handling), []).append(about)
    rows = []
    for (side, problem, handling), found in groups.items():
        rest = [f"and {len(found) - limit:,} more, in the JSON report"] if len(found) > limit else []
        what = {"gold_only": f"not in {side}", "predicted_only": f"only in {side}"}.get(problem)
        what = what or f"{side}: {problem.replace('_', ' ')}"
        rows.append([f"{what}; {handling}", f"{len(found):,}", "\n".join([*found[:limit], *rest])])
    return ReportTable("Documents that need a look", ["Problem and handling", "Count", "Documents"], rows, words=(0, 2))


def scores(report: EvaluationReport) -> ReportTable:
    def row(name: str, score: Score, interval: str = "") -> list[str]:
        return [name, *_prf(score), interval, f"{score.hits:,}"]

    rows = [
        row("Strict", report.strict, _interval(report.intervals["strict"].f1)),
        row("Left boundary", report.left_boundary),
        row("Right boundary", report.right_boundary),
        row("Relaxed", report.relaxed, _interval(report.intervals["relaxed"].f1)),
    ]
    if not report.strict.gold and report.meaning and report.meaning.forms:
        rows = []
    note = f"A hit has the right type. Share of relaxed hits gained by relaxing: {percent(report.gained_by_relaxing)}."
    return ReportTable("Entities", ["Matching", *PRF, "F1, 95% interval", "Hits"], rows, note)


def comparison(report: EvaluationReport) -> ReportTable | None:
    if not (compared := report.comparison):
        return None

    def row(name: str, found: F1Difference) -> list[str]:
        p_value = UNDEFINED if found.p_value is None else f"{found.p_value:.2g}"
        f1s = [decimal(found.predicted.f1), decimal(found.baseline.f1)]
        return [name, *f1s, _signed(found.difference), _interval(found.interval), p_value]

    rows = [row("Strict F1", compared.strict), row("Relaxed F1", compared.relaxed)]
    rows += [
        [name, f"{ours:,}", f"{theirs:,}", f"{ours - theirs:+,}", "", ""]
        for name, (ours, theirs) in compared.patterns.items()
    ]
    note = f"Paired by trial. Documents scored for both: {compared.documents:,}. Trials: {compared.trials:,}."
    return ReportTable("Against the baseline", ["", "Predicted", "Baseline", "Gap", "95% interval", "p"], rows, note)


def matches(report: EvaluationReport) -> ReportTable:
    def part(count: int | None, whole: int) -> list[str]:
        return ["", ""] if count is None else [f"{count:,}", percent(share(count, whole))]

    rows = [
        [kind, f"{each.count:,}", *part(each.correct, each.count), *part(each.incorrect, each.count)]
        for kind, each in report.matches.items()
    ]
    right = report.relaxed.hits
    aligned = right + sum(each.incorrect or 0 for each in report.matches.values())
    rows.append(["all aligned", f"{aligned:,}", *part(right, aligned), *part(aligned - right, aligned)])
    note = "An extra prediction contains its reference, a partial one lies inside it, and a crossing one does neither."
    return ReportTable("Kinds of match", ["Kind", "Count", "Right type", "Share", "Wrong type", "Share"], rows, note)


def patterns(report: EvaluationReport) -> ReportTable:
    def row(name: str, found: PatternCount) -> list[str]:
        counts = [f"{found.count:,}", f"{found.counted:,}", f"{found.out_of:,}"]
        return [name, *counts, percent(found.share), _signed(found.f1_regained)]

    rows = []
    for total in report.prevalence:
        parts = {name: found for name, found in report.patterns.items() if found.row == total.row}
        if len(parts) > 1:
            rows.append(row(f"{total.row} any attribute", total))
        rows += [row(f"{total.row if len(parts) == 1 else ' '} {name}", found) for name, found in parts.items()]
    note = (
        "Shares are of the type-correct matches of the pattern's kind; in row 4, of all missing references; in row 6, "
        "of exact matches between Conditions and Observations. The last column is strict F1 regained if forgiven."
    )
    return ReportTable(
        "Disagreement patterns", ["Pattern", "Instances", "Counted", "Out of", "Share", "F1 gain"], rows, note
    )


def sub_cases(report: EvaluationReport, limit: int) -> ReportTable:
    rows = [[name, listed(found.variants)] for name, found in report.patterns.items() if found.variants]
    rows += [
        [direction, f"distinct terms: {len(terms):,}; {listed(terms, limit)}"]
        for direction, terms in report.confused_terms.items()
        if terms
    ]
    return ReportTable("Within the patterns", ["Pattern", "Sub-cases"], rows, words=(0, 1))


def scores_by_type(report: EvaluationReport) -> ReportTable:
    rows = [
        [name, *_prf(each.strict), *_prf(each.relaxed), percent(each.gained_by_relaxing)]
        for name, each in report.by_type.items()
    ]
    columns = ["Type", "Strict\nP", "R", "F1", "Relaxed\nP", "R", "F1", "Gained by\nrelaxing"]
    return ReportTable("Scores by type", columns, rows)


def matches_by_type(report: EvaluationReport) -> ReportTable:
    rows = [
        [name, *(f"{count:,}" for count in (each.strict.gold, each.strict.predicted, *each.matches.values()))]
        for name, each in report.by_type.items()
    ]
    note = "A match counts under its reference's type, and a spurious prediction under its own."
    return ReportTable("Counts by type", ["Type", "Gold", "Pred.", *(kind.title() for kind in MatchKind)], rows, note)


def type_confusions(report: EvaluationReport) -> ReportTable:
    """The paper's Table 3 without its empty cells, so that it fits whatever the number of types."""
    return confusions("Types of exact matches", "Gold type", report.confusion)


def category_confusions(report: EvaluationReport) -> ReportTable | None:
    found = report.categories
    return confusions("Main categories confused", "Gold category", found.main.confusion) if found else None


def merges(report: EvaluationReport) -> ReportTable:
    rows = [["none", decimal(report.strict.f1), decimal(report.relaxed.f1), ""]]
    for each in report.merges:
        name = " + ".join(each.types) or "all types"
        rows.append([name, decimal(each.strict.f1), decimal(each.relaxed.f1), f"{each.disagreements_removed:,}"])
    return ReportTable(
        "Categorical relaxation", ["Types merged", "Strict F1", "Relaxed F1", "Strict hits gained"], rows
    )


def qualifiers(report: EvaluationReport, limit: int) -> ReportTable:
    absorbed = [each for each in report.qualifiers if each.absorbed]
    rows = [
        [
            each.qualifier,
            f"{each.absorbed:,} of {each.occurrences:,}",
            percent(each.share),
            f"{each.top_target} ({each.top_target_share:.0%})",
            {True: "yes", False: "no", None: UNDEFINED}[each.dominated],
        ]
        for each in absorbed[:limit]
    ]
    note = f"A target dominates with over half of a qualifier's absorptions, given at least {ABSORPTIONS_TO_JUDGE}."
    columns = ["Qualifier", "Absorbed", "Share", "Commonest target", "Dominates"]
    return ReportTable("Qualifiers taken into their target", columns, rows, note, (0, 3), len(absorbed) - len(rows))


def inconsistent_terms(report: EvaluationReport, limit: int) -> ReportTable:
    rows = [[each.term, listed(each.labels)] for each in report.inconsistent_terms[:limit]]
    left_out = len(report.inconsistent_terms) - len(rows)
    return ReportTable(
        "Terms that the gold labels inconsistently", ["Term", "Labels"], rows, words=(0, 1), left_out=left_out
    )


def relations(report: EvaluationReport) -> ReportTable | None:
    if not (found := report.relations):
        return None
    rows = score_rows([("all, strict", found.strict), ("all, relaxed", found.relaxed), *found.by_type.items()])
    note = "Strict needs both ends exact, and so do the rows by type. OR counts every pair in a group."
    return ReportTable("Relations", ["Type", "Gold", "Predicted", *PRF], rows, note)


def categories(report: EvaluationReport, name_of: Callable[[str], str] = str) -> ReportTable | None:
    if not (found := report.categories):
        return None
    main = found.main
    rows = [
        [name, "", "", decimal(average.precision), decimal(average.recall), decimal(average.f1)]
        for name, average in (("macro", main.macro), ("weighted", main.weighted))
    ]
    rows += score_rows(
        [("every label, micro", found.all.micro), *((name_of(label), each) for label, each in main.classes.items())]
    )
    note = (
        f"By main category. Criteria paired: {main.items:,}; only in the gold: {found.gold_only:,}; only predicted: "
        f"{found.predicted_only:,}. Accuracy {decimal(main.accuracy)}, Cohen's kappa {decimal(main.kappa)}."
    )
    return ReportTable("Categories", ["Category", "Gold", "Predicted", *PRF], rows, note)


def agreement(report: EvaluationReport) -> ReportTable:
    found = report.agreement
    rows = [
        ["Strict F1", decimal(found.f1), ""],
        ["Observed agreement", decimal(found.token_agreement), f"{found.tokens:,}"],
        ["Cohen's kappa", decimal(found.token_kappa), f"{found.tokens:,}"],
        ["Kappa where either side annotated", decimal(found.annotated_token_kappa), f"{found.annotated_tokens:,}"],
    ]
    return ReportTable(
        "Agreement between the two sides",
        ["Measure", "Value", "Tokens"],
        rows,
        "These do not depend on which side is the gold.",
    )


def confusions(title: str, label: str, confusion: Mapping[str, Mapping[str, int]]) -> ReportTable:
    rows = []
    for name, row in confusion.items():
        others = Counter({other: count for other, count in row.items() if other != name})
        total = sum(row.values())
        rows.append([name, f"{total:,}", percent(row.get(name, 0) / total), listed(commonest_first(others))])
    return ReportTable(title, [label, "Count", "Agreed", "Predicted instead"], rows, words=(0, 3))


def _prf(score: Score) -> list[str]:
    return [decimal(score.precision), decimal(score.recall), decimal(score.f1)]


def score_rows(named: Iterable[tuple[str, Score]]) -> list[list[str]]:
    return [[name, f"{score.gold:,}", f"{score.predicted:,}", *_prf(score)] for name, score in named]


def _signed(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:+.3f}"


def _interval(interval: Interval | None) -> str:
    return UNDEFINED if interval is None else f"{interval[0]:.3f} to {interval[1]:.3f}"
