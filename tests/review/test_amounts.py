import pytest

from eligo.meaning.forms.types import Range
from eligo.review.amounts import read_limit, typed_limit


@pytest.mark.parametrize("typed", ["7 to 10", "7-10", "7 – 10", "between 7 and 10", ">= 7 and <= 10"])
def test_a_range_without_a_unit_is_a_limit(typed):
    assert read_limit(typed) == Range(7, 10, True, True)


@pytest.mark.parametrize("limit", [Range(0, 1, True, True), Range(7.5, 10, False, True), Range(2, 2, True, True)])
def test_a_limit_is_read_as_the_editor_shows_it(limit):
    assert read_limit(typed_limit(limit)) == limit
