"""Against a real server, which ELIGO_SECOND_READER_URL and ELIGO_SECOND_READER_MODEL name.

The file's name keeps it out of every run that does not name it, CI's too. Any model passes, however badly it reads.
"""

from dataclasses import replace

from eligo.annotation.annotator import Annotator
from eligo.annotation.components import ComponentFiles, load_components
from eligo.annotation.second_reader.reader import SecondReader
from eligo.core.settings import Settings
from eligo.documents.document import Document

SITE = Settings.from_environment()  # Read before each test's own settings hide it.
TRIAL = Document(id="live", text="Inclusion Criteria:\n* Aged 18 to 75\nExclusion Criteria:\n* Severe asthma")


def test_each_criterion_is_answered_and_no_answer_is_trusted_alone(tmp_path):
    assert SITE.second_reader_url, "Set ELIGO_SECOND_READER_URL and ELIGO_SECOND_READER_MODEL."
    components = load_components(ComponentFiles(), SITE.cache)
    reader = SecondReader(replace(SITE, cache_dir=str(tmp_path), second_reader_below=1))
    answers = {}
    both = Annotator(components, second_reader=reader).annotate(TRIAL, answers=answers)
    alone = Annotator(components).annotate(TRIAL)
    print(*answers.values(), *both.warnings, *((c.form, c.reader, c.confidence) for c in both.criteria), sep="\n")
    assert (both.status, len(answers)) == ("ok", sum(criterion.confidence < 1 for criterion in alone.criteria))
    assert answers
    for own, bundled in zip(both.criteria, alone.criteria, strict=True):
        assert own.doubtful if own.reader == "model" else own.confidence >= bundled.confidence
