import pytest

from eligo.cohort.building import CohortBuilder
from eligo.cohort.choices import CohortChoices
from eligo.lexicon.omop.linking import load_linker
from tests.cohort.cdm import trial
from tests.lexicon.omop.conftest import vocabulary_file

__all__ = ["vocabulary_file"]


@pytest.fixture(scope="session")
def build(vocabulary_file):
    """The cohorts of a marked-up trial."""
    linker = load_linker(vocabulary_file)

    def cohorts(marked, *overrides, registry=None, **choices):
        return CohortBuilder(linker, CohortChoices(**choices)).build(trial(marked, **registry or {}), overrides)

    return cohorts
