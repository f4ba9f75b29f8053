import numpy as np
import pytest

from bluejay.evidence.block import Hints

pytestmark = pytest.mark.quick


def test_hints_add_up():
    ones = np.ones((2, 17))
    first = Hints(ones, features=np.zeros((2, 3)))
    second = Hints(ones, np.arange(6.0), features=np.ones((2, 1)))
    total = Hints.silent(2) + first + second
    assert (total.tags == 2).all()
    assert total.heads.tolist() == [0, 1, 2, 3, 4, 5]
    assert total.relations is None
    assert total.features.tolist() == [[0, 0, 0, 1]] * 2


def test_hints_follow_their_sentences():
    hints = Hints(np.arange(3.0)[:, None], heads=np.arange(8.0))
    taken = hints.take(np.array([0, 1, 3]), np.array([1, 0]))
    assert taken.tags.ravel().tolist() == [1, 2, 0]
    assert taken.heads.tolist() == [2, 3, 4, 5, 6, 7, 0, 1]
