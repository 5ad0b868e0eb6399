"""Scores and tables of matches: the paper's Tables 2 and 3, boundary relaxation and categorical relaxation."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from eligo.evaluation.alignment import Alignment, Match, MatchKind, align
from eligo.evaluation.category_scores import confusion_table
from eligo.evaluation.judging import Judged
from eligo.evaluation.mentions import ScoredMention
from eligo.evaluation.report import MatchCount, Merge, TypeScores
from eligo.evaluation.scores import Score, scores_by_label, share

# Whether a match is a hit.
Hit = Callable[[Match], bool]


def strict(match: Match) -> bool:
    return match.correct and match.kind is MatchKind.EXACT


def relaxed(match: Match) -> bool:
    return match.correct


def left_boundary(match: Match) -> bool:
    return match.correct and match.reference.spans[0][0] == match.prediction.spans[0][0]


def right_boundary(match: Match) -> bool:
    return match.correct and match.reference.spans[-1][1] == match.prediction.spans[-1][1]


def pooled(alignments: Iterable[Alignment]) -> Alignment:
    """The alignments of several documents as one."""
    pool = Alignment([], [], [])
    for alignment in alignments:
        pool.matches.extend(alignment.matches)
        pool.missing.extend(alignment.missing)
        pool.spurious.extend(alignment.spurious)
    return pool


def score(alignment: Alignment, hit: Hit) -> Score:
    aligned = len(alignment.matches)
    hits = sum(map(hit, alignment.matches))
    return Score.of(hits, aligned + len(alignment.spurious), aligned + len(alignment.missing))


def gained_by_relaxing(strict_score: Score, relaxed_score: Score) -> float | None:
    """The share of the relaxed hits that are no strict hits: the paper's 28.9%."""
    return share(relaxed_score.hits - strict_score.hits, relaxed_score.hits)


def match_counts(alignment: Alignment) -> dict[str, MatchCount]:
    found = Counter((match.kind, match.correct) for match in alignment.matches)
    counts = {
        kind.value: MatchCount(
            count=found[kind, True] + found[kind, False], correct=found[kind, True], incorrect=found[kind, False]
        )
        for kind in MatchKind
    }
    counts[MatchKind.SPURIOUS] = MatchCount(count=len(alignment.spurious), correct=None, incorrect=None)
    counts[MatchKind.MISSING] = MatchCount(count=len(alignment.missing), correct=None, incorrect=None)
    return counts


def by_type(alignment: Alignment) -> dict[str, TypeScores]:
    matches = alignment.matches
    gold = _types([*(match.reference for match in matches), *alignment.missing])
    predicted = _types([*(match.prediction for match in matches), *alignment.spurious])
    strictly, loosely = (
        scores_by_label(_types(match.reference for match in matches if hit(match)), predicted, gold)
        for hit in (strict, relaxed)
    )
    kinds = Counter((match.reference.type, match.kind) for match in matches)
    kinds.update((reference.type, MatchKind.MISSING) for reference in alignment.missing)
    kinds.update((prediction.type, MatchKind.SPURIOUS) for prediction in alignment.spurious)
    return {
        name: TypeScores(
            strict=strictly[name],
            relaxed=loosely[name],
            gained_by_relaxing=gained_by_relaxing(strictly[name], loosely[name]),
            matches={kind.value: kinds[name, kind] for kind in MatchKind},
        )
        for name in strictly
    }


def confusion(alignment: Alignment, order: Iterable[str]) -> dict[str, dict[str, int]]:
    exact = (match for match in alignment.matches if match.kind is MatchKind.EXACT)
    return confusion_table(Counter((match.reference.type, match.prediction.type) for match in exact), order)


def merged(documents: Sequence[Judged], types: tuple[str, ...], strict_hits: int) -> Merge:
    """Align again with `types` as one (with none named, all types), since a tie may now fall another way."""

    def as_one(mentions: list[ScoredMention]) -> list[ScoredMention]:
        return [replace(each, type="") if not types or each.type in types else each for each in mentions]

    alignment = pooled(align(as_one(each.gold.scored), as_one(each.predicted.scored)) for each in documents)
    strictly = score(alignment, strict)
    return Merge(
        types=types,
        strict=strictly,
        relaxed=score(alignment, relaxed),
        disagreements_removed=strictly.hits - strict_hits,
    )


def _types(mentions: Iterable[ScoredMention]) -> Counter[str]:
    return Counter(mention.type for mention in mentions)
