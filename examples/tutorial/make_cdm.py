"""Write cdm.duckdb, an OMOP database of 2,000 made-up people, with only the columns that the tutorial needs."""

from pathlib import Path

import duckdb

# Each fact follows from a person's number, so the counts are the same on every machine.
TABLES = """
CREATE OR REPLACE TABLE concept_ancestor AS
    SELECT concept_id AS ancestor_concept_id, concept_id AS descendant_concept_id FROM concept
    UNION ALL SELECT 102, 105;
CREATE OR REPLACE TABLE person AS
    SELECT n AS person_id, 0 AS gender_concept_id, 1940 + n % 71 AS year_of_birth FROM range(2000) AS people(n);
CREATE OR REPLACE TABLE observation_period AS
    SELECT person_id, DATE '2015-01-01' AS observation_period_start_date,
        DATE '2025-12-31' AS observation_period_end_date
    FROM person;
CREATE OR REPLACE TABLE visit_occurrence AS
    SELECT person_id AS visit_occurrence_id, person_id, 9202 AS visit_concept_id,
        DATE '2025-06-01' AS visit_start_date, DATE '2025-06-01' AS visit_end_date
    FROM person;
CREATE OR REPLACE TABLE condition_occurrence AS
    SELECT row_number() OVER () AS condition_occurrence_id, person_id, visit_occurrence_id, condition_concept_id,
        visit_start_date - (person_id % 251)::int AS condition_start_date, NULL::date AS condition_end_date
    FROM visit_occurrence, (VALUES (101, 3), (105, 7)) AS conditions(condition_concept_id, one_in)
    WHERE person_id % one_in = 0;
CREATE OR REPLACE TABLE measurement AS
    SELECT row_number() OVER () AS measurement_id, person_id, visit_occurrence_id, measurement_concept_id,
        visit_start_date AS measurement_date, (lowest + step * (person_id % steps))::double AS value_as_number,
        unit_concept_id, NULL::int AS value_as_concept_id, NULL::double AS range_low, range_high::double AS range_high
    FROM visit_occurrence, (VALUES (103, 8554, 6.0, 0.1, 47, NULL), (104, NULL, 10, 1, 127, 40))
        AS tests(measurement_concept_id, unit_concept_id, lowest, step, steps, range_high);
"""

with duckdb.connect("cdm.duckdb") as cdm:
    cdm.execute("CREATE OR REPLACE TABLE concept AS FROM read_csv(?)", [str(Path(__file__).with_name("CONCEPT.csv"))])
    cdm.execute(TABLES)
