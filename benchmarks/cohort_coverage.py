"""The share of real criteria that get a rule, and the account to read those rules in.

python benchmarks/cohort_coverage.py TRIALS ATHENA [--first N] [--skip N] [--account FILE]

ATHENA is a vocabulary download. A criterion that asks nothing is not counted, and one of several arms counts once.
"""

import argparse
from collections import Counter
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from eligo.annotation.annotator import Annotator
from eligo.annotation.components import ComponentFiles, load_components
from eligo.cohort.account import Cohort, CohortReport
from eligo.cohort.building import CohortBuilder
from eligo.cohort.choices import CohortChoices
from eligo.cohort.reporting import as_text
from eligo.core.settings import Settings
from eligo.formats.reading import read_path
from eligo.lexicon.omop.importing import import_athena
from eligo.lexicon.omop.linking import load_linker

CHOICES = {
    "default": CohortChoices(),
    "--review-below 0.5": CohortChoices(review_below=0.5),
    "--review-below 0": CohortChoices(review_below=0),
    "--approximations keep": CohortChoices(approximations="keep"),
}


def row(cohorts: tuple[Cohort, ...]) -> str:
    entries = {(c.trial, e.criterion): e for c in cohorts for e in c.account if e.section != "registry"}
    counts = Counter(entry.status for entry in entries.values() if entry.status != "no_rule")
    ruled, asking = counts["translated"] + counts["partial"], counts.total() or 1
    flagged = sum(entry.flagged for entry in entries.values() if entry.rule)
    refused = sum(cohort.refusal is not None for cohort in cohorts)
    return f"{counts.total()} | {ruled} ({ruled / asking:.2f}) | {counts['translated']} | {flagged} | {refused}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", type=Path)
    parser.add_argument("athena", type=Path)
    parser.add_argument("--first", type=int, default=20)
    parser.add_argument("--skip", type=int, default=0)
    parser.add_argument("--account", type=Path)
    arguments = parser.parse_args()
    annotator = Annotator(load_components(ComponentFiles(), Settings.from_environment().cache))
    chosen = islice(read_path(arguments.trials), arguments.skip, arguments.skip + arguments.first)
    if not (documents := [annotator.annotate(document) for document in chosen]):
        parser.error("the file has no trials after those skipped")
    with TemporaryDirectory() as folder:
        import_athena([(arguments.athena.name, arguments.athena)], Path(folder, "vocabulary"))
        linker = load_linker(Path(folder, "vocabulary"))
        print("| Options | Criteria | With a rule | Whole | Flagged | Cohorts refused |\n|---|---|---|---|---|---|")
        for name, choices in CHOICES.items():
            builder = CohortBuilder(linker, choices)
            cohorts = tuple(cohort for document in documents for cohort in builder.build(document))
            print(f"| {name} | {row(cohorts)} |")
            if arguments.account and choices == CohortChoices():
                report = CohortReport(vocabulary=linker.version, choices=choices, cohorts=cohorts)
                arguments.account.write_text("\n".join(as_text(report)), encoding="utf-8")


if __name__ == "__main__":
    main()
