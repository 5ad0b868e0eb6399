import pytest

from eligo.documents.phrasing import confidence_figure


@pytest.mark.parametrize(("confidence", "figure"), [(0.999, "0.99"), (0.797, "0.79"), (0.57, "0.57"), (1, "1.00")])
def test_a_confidence_is_never_shown_higher_than_it_is(confidence, figure):
    assert confidence_figure(confidence) == figure
