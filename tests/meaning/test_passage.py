import weakref

from eligo.meaning.passage import PassageOutline, read_passage


def test_a_passage_is_shared_while_it_is_held_and_no_longer():
    lines = (("Platelets above 123,456/µL", None),)
    held = read_passage(PassageOutline("inclusion", lines))
    assert read_passage(PassageOutline("inclusion", lines)) is held
    assert read_passage(PassageOutline("exclusion", lines)).section == "exclusion"
    watched = weakref.ref(held)
    del held
    assert watched() is None
