from concurrent.futures import ThreadPoolExecutor

import pytest

from lusr_core.progress import part, pause, report, steps, watching


def halves(count):
    for number in range(count):
        report(0.5)
        yield number


def test_parts_and_steps_place_a_share_in_the_whole():
    shares = []
    with watching(shares.append):
        with part(0.5, 1):
            assert list(steps(halves(2), 2)) == [0, 1]
        report(1)
    assert shares == [0.5, 0.625, 0.75, 0.875, 1]


def test_a_step_does_not_reach_into_the_loop_that_reads_it():
    shares = []
    with watching(shares.append):
        for _ in steps("ab", 2):
            report(0.9)
    assert shares == [0, 0.9, 0.5, 0.9]


def test_an_outer_watcher_is_asked_too_and_keeps_its_own_share():
    outer, inner = [], []
    with watching(outer.append):
        report(0.25)
        with watching(inner.append):
            report(0.5)
            pause()
    assert (outer, inner) == ([0.25] * 3, [0.5] * 2)


def test_a_watcher_stops_only_its_own_thread_and_only_inside_its_block():
    with watching(lambda _: 1 / 0), ThreadPoolExecutor(1) as pool:
        assert pool.submit(list, halves(1)).result() == [0]
        with pytest.raises(ZeroDivisionError):
            list(halves(1))
    assert list(halves(1)) == [0]
