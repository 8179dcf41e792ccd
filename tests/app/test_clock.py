import random
from itertools import pairwise

import pytest

from wlgol.app.clock import EXPONENTIAL, Clock


def started(rate, refresh=None):
    clock = Clock(rate)
    clock.follow(refresh)
    clock.start(0.0)
    return clock


@pytest.mark.parametrize("rate", [0.1, 1, 7, 20, 60, 100, 480])
def test_each_interval_is_one_tick_however_the_clock_is_asked(rate):
    clock, generator = started(rate), random.Random(1)
    moments = sorted(generator.uniform(0, 100) for _ in range(300))
    assert sum(map(clock.take, [*moments, 100.0001])) == round(100 * rate)


def test_a_stopped_clock_gives_nothing_and_sets_no_deadline():
    clock = started(20)
    clock.stop()
    assert (clock.take(10), clock.deadline) == (0, None)


@pytest.mark.parametrize("rate", [1e4, 1e9, 1e300])
def test_high_rates_come_in_powers_of_two_at_about_the_display_rate(rate):
    clock, batches = started(rate), []
    while clock.deadline < 10:
        batches.append(clock.take(clock.deadline))
    assert {batch.bit_count() for batch in batches} == {1}
    assert 590 < len(batches) <= 1200
    assert sum(batches) == pytest.approx(10 * rate, rel=0.01)


def test_the_exponential_rate_doubles():
    clock = started(EXPONENTIAL)
    assert [clock.take(now) for now in (0.1, 0.3, 0.6, 5.1)] == [1, 2, 4, 2**20]


@pytest.mark.parametrize(("rate", "refreshes"), [(60, 1), (30, 2), (20, 3), (10, 6)])
def test_each_generation_is_shown_for_the_same_number_of_refreshes(rate, refreshes):
    interval, jitter = 1 / 59.94, random.Random(2)
    clock, shown_at = started(rate, (interval, -0.0071)), []
    while clock.deadline < 120:
        now = clock.deadline + jitter.uniform(0, 0.004)
        assert clock.take(now) == 1
        shown_at.append((now + 0.0071) // interval)
    assert {later - earlier for earlier, later in pairwise(shown_at)} == {refreshes}


def test_a_display_that_runs_faster_than_it_says_cannot_drag_the_clock():
    clock, ticks = started(20), 0
    while (now := clock.deadline) < 100:
        clock.follow((1 / 60, now - now % 0.016))
        ticks += clock.take(now)
    assert ticks == pytest.approx(2000, rel=0.006)
