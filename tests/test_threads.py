import threading
import weakref
from contextlib import ExitStack
from itertools import islice

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from bluejay.threads import (
    map_threads,
    serial_blas,
    stream_threads,
    thread_count,
    together,
    using_threads,
)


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


@pytest.mark.parametrize("threads", [1, 3])
def test_a_stream_keeps_its_order_and_reads_only_a_little_ahead(threads):
    items = iter(range(100))
    results = stream_threads(lambda n: (n, thread_count()), items, threads)
    assert list(islice(results, 10)) == [(n, threads) for n in range(10)]
    assert thread_count() == 1
    results.close()
    assert next(items) <= 10 + threads + 1


def test_an_error_in_a_stream_comes_after_the_results_before_it():
    results = stream_threads(lambda n: 2 / n, iter([1, 2, 0, 4]), 2)
    assert list(islice(results, 2)) == [2, 1]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_all_threads_share_the_last_item_of_a_stream():
    both = threading.Barrier(2, timeout=30)
    found = stream_threads(lambda n: map_threads(lambda _: both.wait(), range(n)), iter([0, 2]), 2)
    assert [sorted(places) for places in found] == [[], [0, 1]]


def test_blas_stays_serial_until_the_last_block_ends():
    def counts():
        return {found["num_threads"] for found in threadpool_info() if found["user_api"] == "blas"}

    with threadpool_limits(2, "blas"), ExitStack() as first, ExitStack() as second:
        before = counts()
        first.enter_context(serial_blas())
        second.enter_context(serial_blas())
        first.close()
        assert counts() <= {1}
        second.close()
        assert counts() == before


def test_shared_work_is_freed_while_all_helpers_are_busy():
    both = threading.Barrier(2, timeout=30)

    def is_freed(_):
        both.wait()
        items = [set(), set()]
        first = weakref.ref(items[0])
        map_threads(len, items)
        del items
        freed = first() is None
        both.wait()
        return freed

    assert list(stream_threads(is_freed, iter(range(2)), 2)) == [True, True]
