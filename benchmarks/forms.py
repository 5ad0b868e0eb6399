"""How often the reader admits exactly the right people, and whether its confidence tells when.

    python -m benchmarks.forms ROWS...

A row is {"id", "section", "text", "form"}. Each is annotated as a trial of one criterion, and the form that comes out
is tried against the row's on made-up patients. The shares are of the rows whose form tests something.
"""

import argparse
import json
import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from eligo.api import annotate
from eligo.documents.criterion import Criterion
from eligo.meaning.families import families_of
from eligo.meaning.forms.parsing import parse_label
from eligo.meaning.forms.types import PHRASE_FIELDS, Ask, Has, Item, all_of, leaves, rewrite, whole
from eligo.meaning.forms.verdicts import OUTCOMES, compare
from eligo.meaning.interpreting import meanings_of
from eligo.meaning.passage import read_passage


@dataclass(frozen=True)
class Judged:
    outcome: str
    confidence: float
    doubtful: bool
    tests: bool
    forms: tuple[str, ...]


def judge(row):
    heading = f"{row['section'].capitalize()} Criteria:\n\n* "
    document = annotate(heading + row["text"])
    (line,) = families_of(replace(document, criteria=(Criterion(start=len(heading), end=len(document.text)),)))
    label = parse_label(row["form"], read_passage(line.outline))
    return Judged(
        compare(as_one_form(document, line), label.forms, label.moot),
        min((criterion.confidence for criterion in document.criteria), default=0),
        any(criterion.doubtful for criterion in document.criteria),
        not all(isinstance(leaf, Ask) for leaf in leaves(label.forms[0])),
        tuple(criterion.form for criterion in document.criteria),
    )


def as_one_form(document, line):
    """All that the document asks, with the offsets of the row read as one `line`."""
    meanings = meanings_of(document)

    def form_of(at):
        def moved(phrase):
            return tuple(line.from_source(meanings[at].family.to_source(span), 0) for span in phrase)

        def placed(leaf):
            if isinstance(leaf, Has):
                parts = {field: tuple(map(moved, getattr(leaf, field))) for field in PHRASE_FIELDS}
                return replace(leaf, name=moved(leaf.name), **parts)
            if isinstance(leaf, Item):
                return form_of(at + leaf.number)
            return Ask(moved(leaf.words)) if isinstance(leaf, Ask) else leaf

        return rewrite(whole(meanings[at].forms, meanings[at].passage.items), placed)

    heads = [document.criteria[meaning.family.criteria[0]] for meaning in meanings]
    return all_of(form_of(at) for at, head in enumerate(heads) if head.part_of is None)


def figures(judged):
    tested = sorted((one for one in judged if one.tests), key=lambda one: -one.confidence)
    counts, exact = Counter(one.outcome for one in tested), np.cumsum([one.outcome == "exact" for one in tested])
    ends = [
        at + 1 for at, one in enumerate(tested) if at + 1 == len(tested) or tested[at + 1].confidence < one.confidence
    ]
    score, right = np.array([(one.confidence, one.outcome == "exact") for one in judged]).T
    unmarked = [one for one in tested if not one.doubtful]
    return {
        "criteria": len(tested),
        **{outcome: counts[outcome] / len(tested) for outcome in OUTCOMES},
        "trusted": max((end for end in ends if exact[end - 1] >= 0.95 * end), default=0) / len(tested),
        "unmarked": len(unmarked) / len(tested),
        "exact_if_unmarked": sum(one.outcome == "exact" for one in unmarked) / max(len(unmarked), 1),
        "turns_away_unmarked": sum(one.outcome == "turns_away" for one in unmarked) / len(tested),
        "calibration_error": np.abs(np.bincount(np.minimum(score * 10, 9).astype(int), score - right)).sum()
        / len(score),
    }


def read_rows(path):
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["form"] != "skip"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--misses", action="store_true", help="list the rows that are not exact on standard error")
    arguments = parser.parse_args()
    for path in arguments.files:
        rows = read_rows(path)
        judged = list(map(judge, rows))
        for row, one in zip(rows, judged, strict=True):
            if arguments.misses and one.outcome != "exact":
                print(one.outcome, one.confidence, row["text"], row["form"], *one.forms, sep="\n  ", file=sys.stderr)
        print(path.name, json.dumps({name: round(float(figure), 3) for name, figure in figures(judged).items()}))


if __name__ == "__main__":
    main()
