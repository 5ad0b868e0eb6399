from eligo.lexicon.prepared import prepared
from eligo.lexicon.supplement import SUPPLEMENT_FILE, Supplement, read_supplement
from eligo.lexicon.things.table import FOLDER, read_things, table


def test_the_kept_tables_are_what_the_lists_say():
    things = [thing for file in sorted(FOLDER.glob("*.txt")) for thing in read_things(file.read_text("utf-8"))]
    assert list(table().values()) == things
    supplement = read_supplement(SUPPLEMENT_FILE)
    assert prepared("supplement", lambda: supplement, Supplement) == supplement
