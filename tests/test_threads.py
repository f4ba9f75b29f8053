import threading

import pytest

from bluejay.threads import map_threads, thread_count, together, using_threads


@pytest.mark.parametrize(("nested", "inner"), [(False, 1), (True, 3)])
def test_work_spreads_again_only_if_it_is_nested(nested, inner):
    with using_threads(3):
        assert map_threads(lambda _: thread_count(), range(6), nested) == [inner] * 6
        assert thread_count() == 3


def test_a_helper_that_falls_idle_joins_the_nested_work():
    both = threading.Barrier(2, timeout=30)
    with using_threads(2):
        found = map_threads(lambda n: map_threads(lambda _: both.wait(), range(n)), [2, 0], True)
    assert [sorted(places) for places in found] == [[0, 1], []]


def test_an_error_in_nested_work_reaches_the_caller():
    with using_threads(2), pytest.raises(ZeroDivisionError):
        map_threads(lambda n: map_threads(lambda m: 1 / m, [1, n]), [1, 0], nested=True)


@pytest.mark.parametrize("threads", [1, 2])
def test_two_jobs_together_give_their_results_in_order_and_may_spread_again(threads):
    with using_threads(threads):
        assert together(lambda: "first", thread_count) == ("first", threads)
        with pytest.raises(ZeroDivisionError):
            together(thread_count, lambda: 1 / 0)
