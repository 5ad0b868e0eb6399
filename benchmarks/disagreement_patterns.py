"""The disagreement paper's pattern table, beside that of other systems and of the bundled tagger, in Markdown.

python benchmarks/disagreement_patterns.py chia/test.zip chia/systems/*.jsonl --update docs/evaluation.md
"""

import argparse
import re
from pathlib import Path

from eligo.api import annotate_all
from eligo.evaluation.evaluating import evaluate
from eligo.evaluation.options import EvaluationOptions
from eligo.evaluation.report import EvaluationReport
from eligo.formats.reading import read_path

OPTIONS = EvaluationOptions(protocol="omop8")
TABLE = re.compile(r"(?<=<!-- patterns -->\n).*(?=<!-- /patterns -->)", re.DOTALL)

# As published. The paper gives no F1: those follow from its 11,501 and 16,167 hits, 19,974 predictions and 28,671
# references.
PAPER = {
    "Strict F1": "0.473",
    "Relaxed F1": "0.665",
    "Gained by relaxing": "28.9%",
    "exact": "12,584",
    "extra": "3,801",
    "partial": "1,853",
    "crossing": "not named",
    "spurious": "1,736",
    "missing": "10,433",
    "1 Attribute taken in": "1,532 (46.4%)",
    "2 Coordination": "591 (17.9%)",
    "3 Parenthesis": "338 (10.2%)",
    "4 Nested entity missed": "601 (5.8%)",
    "5 Reference point left out": "392 (28.7%)",
    "6 Condition or Observation": "120 (2.3%)",
}


def column(report: EvaluationReport) -> list[str]:
    low, high = report.intervals["strict"].f1 or (float("nan"), float("nan"))
    return [
        f"{report.strict.f1:.3f} ({low:.3f}–{high:.3f})",
        f"{report.relaxed.f1:.3f}",
        f"{report.gained_by_relaxing:.1%}",
        *(f"{kind.count:,}" for kind in report.matches.values()),
        *(f"{row.counted:,} ({row.share or 0:.1%})" for row in report.prevalence),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("systems", type=Path, nargs="*")
    parser.add_argument("--update", type=Path, metavar="PAGE", help="also replace the table in this page")
    arguments = parser.parse_args()

    gold = list(read_path(arguments.gold))
    columns = {"Criteria2Query (paper)": list(PAPER.values())}
    for path in arguments.systems:
        columns[path.stem] = column(evaluate(gold, read_path(path), OPTIONS))
    ours = list(annotate_all(({"id": document.id, "text": document.text} for document in gold), split="lines"))
    columns["Eligo"] = column(evaluate(gold, ours, OPTIONS))

    rows = [["", *columns], ["---", *["--:"] * len(columns)], *zip(PAPER, *columns.values(), strict=True)]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    table += f"\nEligo is the bundled tagger, version `{ours[0].versions['tagger']}`, with `--split lines`.\n"
    print(table, end="")
    if page := arguments.update:
        text, found = TABLE.subn(lambda _: table, page.read_text("utf-8"))
        if not found:
            parser.error(f"{page} has no <!-- patterns --> section")
        page.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
