"""The accuracy and the confidences of `gloss` on a real corpus, Lezgi's development set."""

import pytest

from benchmarks import glossing


@pytest.mark.parametrize(("given", "glosses", "breaks"), [(100, 66, 71), (701, 84, 85)])
def test_it_beats_lookup_and_knows_when_it_is_sure(shared, given, glosses, breaks):
    gold, training = glossing.shared_task(shared / "data/glossing/lez", "dev")
    figures = glossing.measure(gold, given, training)
    assert figures["glosses"] > glosses > figures["lookup"] + 4
    assert figures["breaks"] > breaks
    assert figures["first three"] > figures["glosses"] + 3
    assert figures["sure"] > 30 and figures["sure and right"] > 97
