"""Making cohorts, in your own process."""

from os import PathLike
from pathlib import Path
from typing import Any

from eligo.api.inputs import Trials, annotated, linker_named
from eligo.cohort import sql
from eligo.cohort.account import Cohort, CohortReport
from eligo.cohort.building import CohortBuilder
from eligo.cohort.choices import CohortChoices
from eligo.cohort.overrides import check_trials, read_overrides
from eligo.core.errors import InputError
from eligo.jobs.request import parse_options


def cohort(
    trials: Trials, *, vocabulary: str, overrides: str | PathLike[str] | None = None, **choices: Any
) -> CohortReport:
    """An OMOP cohort of each trial or arm, with its account. The choices are those of `eligo cohort`."""
    sql.require_extra()
    chosen, linker = parse_options(choices, CohortChoices), linker_named(vocabulary)
    builder, documents = CohortBuilder(linker, chosen), list(annotated(trials))
    changes = list(read_overrides(Path(overrides), Path(overrides).name)) if overrides else []
    check_trials(changes, {document.id.casefold() for document in documents})
    cohorts = (
        made
        for document in documents
        for made in builder.build(document, [o for o in changes if o.trial.casefold() in ("", document.id.casefold())])
    )
    return CohortReport(vocabulary=linker.version, choices=chosen, cohorts=tuple(cohorts))


def cohort_sql(made: Cohort, **target: Any) -> str:
    """The cohort's SQL. `dialect`, `cdm_schema` and the others are as in `eligo cohort --format sql`."""
    if made.expression is None:
        raise InputError(f"{made.name} has no cohort. {made.refusal}")
    return sql.script(made.expression, parse_options(target, sql.Target))
