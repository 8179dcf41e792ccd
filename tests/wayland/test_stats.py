import io
import json
import random
import time

import pytest

from wlgol.app.clock import EXPONENTIAL
from wlgol.desktop.stats import Durations, Stats
from wlgol.trees._tree import Tree

REFRESH = 1 / 60
PLANES = (Tree.box(0, 0, 2, 2), Tree.box(1, 0, 2, 2))


@pytest.fixture
def stream():
    return io.StringIO()


def lines(stream):
    return [json.loads(line) for line in stream.getvalue().splitlines()]


def test_percentiles_are_close_and_their_memory_is_bounded():
    durations = Durations()
    samples = [random.Random(seed).lognormvariate(-9, 1) for seed in range(20_000)]
    for sample in samples:
        durations.add(sample)
    samples.sort()
    assert durations.percentile(50) == pytest.approx(samples[9_999] * 1e6, rel=0.005)
    assert durations.percentile(99) == pytest.approx(samples[19_799] * 1e6, rel=0.005)
    assert len(durations._counts) < 3000


def test_a_line_for_each_second_with_a_frame_and_one_at_the_end(stream, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    stats = Stats(stream)
    for generation, now in enumerate((0.1, 0.9, 1.0, 1.5, 7.2)):
        monkeypatch.setattr(time, "monotonic", lambda now=now: now)
        stats.frame_drawn(25e-6, cells_repainted=4)
        stats.report_each_second(generation, PLANES)
    stats.report(2**100, PLANES, final=True)
    assert [line["frames"] for line in lines(stream)] == [1, 3, 5, 5]
    assert lines(stream)[-1] == {
        "generation": 2**100,
        "population": 6,
        "frames": 5,
        "cells_repainted": 20,
        "frame_us_p50": 25,
        "frame_us_p99": 25,
        "final": True,
    }


@pytest.mark.parametrize(
    ("rate", "refreshes_between_frames", "missed"),
    [
        (60, [1] * 100, 0),
        (60, [1, 2, 1, 3], 3),
        (60, [1.06] * 100 + [2.12], 1),  # a display that is slower than it says
        (1e9, [1, 2, 1], 1),
        (20, [3, 4, 2, 3], 0),  # one late, none lost
        (20, [3, 6, 3], 1),
        (24, [2, 3] * 50, 0),
        (30.1, [2] * 1000, 0),  # the clock has locked on to the display
        (60, [1, 600, 1], 0),  # hidden for ten seconds
    ],
)
def test_missed_frames(stream, rate, refreshes_between_frames, missed):
    stats = Stats(stream)
    for refreshes in refreshes_between_frames:
        stats.frame_presented(refreshes * REFRESH, REFRESH, rate)
    stats.report(0, PLANES)
    assert lines(stream)[0]["missed"] == missed


@pytest.mark.parametrize("rate", [60, EXPONENTIAL])
def test_no_frame_counts_as_missed_on_a_display_of_unknown_rate(stream, rate):
    stats = Stats(stream)
    stats.frame_presented(0.05, 0.0, rate)
    stats.report(0, PLANES)
    assert (lines(stream)[0]["missed"], lines(stream)[0]["interval_us_p50"]) == (0, 50_000)


@pytest.mark.parametrize("name", ["sway", "weston", "mutter"])
def test_presented_frames_are_counted_and_their_feedback_does_not_pile_up(request, name):
    app = request.getfixturevalue(name).start_wlgol("gosper-gun", "--run", "--stats")
    app.wait_for_frames(25)
    asked = app.messages("wp_presentation.feedback")
    app.stop()
    final = app.stats()[-1]
    assert final["frames"] - 6 <= final["presented"] <= final["frames"]
    assert final["interval_us_p50"] > 0
    assert len({message.arguments[-1] for message in asked}) < 15  # ids are being reused
