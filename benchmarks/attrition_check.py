"""Attrition on OHDSI's synthetic GiBleed CDM, beside the counts of SQL that was written from the criteria's words.

python benchmarks/attrition_check.py GIBLEED.duckdb ATHENA
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from eligo.annotation.annotator import Annotator
from eligo.annotation.components import ComponentFiles, load_components
from eligo.cohort.attrition import Cdm, attrition
from eligo.cohort.building import CohortBuilder
from eligo.cohort.choices import CohortChoices
from eligo.core.settings import Settings
from eligo.documents.document import Document
from eligo.lexicon.omop.importing import import_athena
from eligo.lexicon.omop.linking import load_linker

CELECOXIB = 1118084
INDEXED = f"""
SELECT person_id, year_of_birth, min(drug_exposure_start_date) AS day
FROM drug_exposure JOIN person USING (person_id) JOIN observation_period USING (person_id)
WHERE drug_concept_id = {CELECOXIB}
    AND drug_exposure_start_date BETWEEN observation_period_start_date AND observation_period_end_date
GROUP BY ALL
"""


def had(table: str, concept: int, start: str, when: str = "true") -> str:
    column = f"{table.partition('_')[0]}_concept_id"
    return f"""EXISTS (SELECT 1 FROM {table} r JOIN concept_ancestor ON descendant_concept_id = {column}
        WHERE ancestor_concept_id = {concept} AND r.person_id = i.person_id AND {start} <= day AND {when})"""


def condition(concept: int, days: int = 100_000) -> str:
    return had("condition_occurrence", concept, "condition_start_date", f"condition_start_date >= day - {days}")


def drug(concept: int, days: int) -> str:
    return had("drug_exposure", concept, "drug_exposure_start_date", f"drug_exposure_end_date >= day - {days}")


INCLUSION = {"Age 35 to 44 years": "year(day) - year_of_birth BETWEEN 35 AND 44", "Osteoarthritis": condition(80180)}
EXCLUSION = {
    "History of peptic ulcer": condition(4027663),
    "Acute bronchitis or otitis media within 2 years": f"{condition(260139, 730)} OR {condition(372328, 730)}",
    "Acetaminophen within 1 year": drug(1125315, 365),
    "History of appendectomy": had("procedure_occurrence", 4198190, "procedure_date"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cdm", type=Path)
    parser.add_argument("athena", type=Path)
    arguments = parser.parse_args()
    text = "\n* ".join(["Inclusion Criteria:", *INCLUSION]) + "\n* ".join(["\n\nExclusion Criteria:", *EXCLUSION])
    annotator = Annotator(load_components(ComponentFiles(), Settings.from_environment().cache))
    with TemporaryDirectory() as folder:
        import_athena([(arguments.athena.name, arguments.athena)], Path(folder, "vocabulary"))
        choices = CohortChoices(index_concept=CELECOXIB, index_event="first")
        builder = CohortBuilder(load_linker(Path(folder, "vocabulary")), choices)
        (cohort,) = builder.build(annotator.annotate(Document(id="trial", text=text)))
    assert cohort.expression, cohort.refusal
    database = Cdm(f"duckdb:///{arguments.cdm}")
    rows, tests = attrition(cohort.expression, database), ["true", *INCLUSION.values()]
    tests += [f"NOT ({barred})" for barred in EXCLUSION.values()]
    print("| Rule | Left, by Eligo | by SQL | Warning |\n|---|---|---|---|")
    with database.session() as connection:
        for number, row in enumerate(rows, start=1):
            query = f"SELECT count(*) FROM ({INDEXED}) i WHERE {' AND '.join(tests[:number])}"
            print(f"| {row.rule} | {row.left} | {connection.execute(query).fetchone()[0]} | {row.warning or ''} |")


if __name__ == "__main__":
    main()
