from contextlib import closing
from itertools import product

from eligo.lexicon.index import Index, build_index
from eligo.lexicon.prepared import prepared
from eligo.lexicon.stored import StoredConcept
from eligo.lexicon.supplement import SUPPLEMENT_FILE, Supplement, read_supplement
from eligo.lexicon.things.table import FOLDER, read_things, table
from eligo.lexicon.words import key_of


def test_the_kept_tables_are_what_the_lists_say():
    things = [thing for file in sorted(FOLDER.glob("*.txt")) for thing in read_things(file.read_text("utf-8"))]
    assert list(table().values()) == things
    supplement = read_supplement(SUPPLEMENT_FILE)
    assert prepared("supplement", lambda: supplement, Supplement) == supplement


def test_a_sieve_changes_no_answer(tmp_path):
    terms = ["heart failure", "acute heart attack", "asthma", "Sjögren syndrome"]
    entries = [StoredConcept(id=f"C{at}", types=("T047",), terms=(term,)) for at, term in enumerate(terms)]
    build_index(entries, tmp_path, lambda _message: None)
    words = [*key_of(" ".join(terms)).split(), "other"]
    keys = [" ".join(some) for count in (1, 2, 3) for some in product(words, repeat=count)]
    with closing(Index(tmp_path)) as index:
        expected = list(map(index.find, keys))
        index.sieve = index.make_sieve()
        assert list(map(index.find, keys)) == expected
    assert {hit.senses[0].name for hit in expected if hit.senses} == set(terms)
