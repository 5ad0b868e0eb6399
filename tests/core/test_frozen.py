import dataclasses

import pytest

from eligo.core.frozen import maker, revised, reviser
from eligo.documents.quantities import Value


@dataclasses.dataclass(frozen=True)
class Noted(Value):
    note: str = ""


@pytest.mark.parametrize("original", [Value(start=1, low=2, unit="mg"), Noted("without slots", low=2)])
def test_a_revised_copy_is_what_replace_gives(original):
    changed = revised(original, low=3, scale="ECOG")
    assert (changed, original.low) == (dataclasses.replace(original, low=3, scale="ECOG"), 2)
    with pytest.raises(dataclasses.FrozenInstanceError):
        changed.low = 4


def test_only_a_field_can_be_revised():
    with pytest.raises(AttributeError):
        revised(Value(), lowest=3)


def test_a_maker_and_a_reviser_give_what_the_class_does():
    made = maker(Value)(start=1, low=2, unit="mg")
    changed = reviser(Value)(made, low=3, unit=None)
    assert (made, changed) == (Value(start=1, low=2, unit="mg"), Value(start=1, low=3))
    for own in (made, changed):
        with pytest.raises(dataclasses.FrozenInstanceError):
            own.low = 4
