import dataclasses
import pprint

from msgspec import field

from eligo.core.records import Record


class Visit(Record, frozen=True):
    site: str
    day: int = 0
    notes: dict[str, str] = field(default_factory=dict)


def test_a_record_is_a_dataclass_to_the_standard_library():
    visit = Visit("Leeds")
    assert dataclasses.asdict(dataclasses.replace(visit, day=7)) == {"site": "Leeds", "day": 7, "notes": {}}
    assert "Leeds" in pprint.pformat(visit, width=20)


def test_fields_keep_their_order_types_and_defaults():
    site, day, notes = dataclasses.fields(Visit)
    assert (site.type, site.default, day.default, notes.default_factory) == (str, dataclasses.MISSING, 0, dict)
