from eligo.annotation.annotator import Annotator
from eligo.annotation.components import ComponentFiles, load_components
from eligo.annotation.recent import Recent
from eligo.core.settings import Settings
from eligo.documents.document import Document
from eligo.tagger.tagger import Tagger


def test_what_was_used_longest_ago_makes_room():
    recent = Recent(room=10)
    for key in "abc":
        recent.put(key, key.upper(), size=3)
    recent.get("a")
    recent.put("d", "D", size=4)
    assert [recent.get(key) for key in "abcd"] == ["A", None, "C", "D"]
    recent.put("e", "E", size=11)
    assert [recent.get(key) for key in "acde"] == [None] * 4


def test_a_criterion_that_recurs_is_read_once_and_as_it_is_alone(monkeypatch):
    components = load_components(ComponentFiles(), Settings.from_environment().cache)
    long = "History of " + ", ".join(["stroke, myocardial infarction, unstable angina"] * 5) + " within 6 months"
    first, second = (Document(id="a", text=f"Exclusion Criteria:\n* {own}\n* {long}") for own in ("Asthma", "Gout"))
    alone = Annotator(components, cache_size=0).annotate(second)
    annotator, read, tag_each = Annotator(components), [], Tagger.tag_each
    annotator.annotate(first)
    monkeypatch.setattr(Tagger, "tag_each", lambda self, texts: read.extend(texts) or tag_each(self, texts))
    assert annotator.annotate(second) == alone
    assert read == ["Gout"]
