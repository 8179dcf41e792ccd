"""Ends a run of the benchmarks with a table of ratios against their targets.

A module lists ratios between its benchmarks in `RATIOS`. One that measures a ratio by itself hands
it to the `report_ratio` fixture. A miss is shown, but fails nothing: timings are too noisy.
"""

import pytest

from benchmarks.ratios import SpeedTarget

_medians = {}  # by the benchmark's name
_declared = {}  # by label
_reported = []  # (target, value)


@pytest.fixture
def report_ratio():
    def report(label, value, *, at_least=None, at_most=None):
        _reported.append((SpeedTarget(label, at_least, at_most), value))

    return report


def pytest_runtest_teardown(item):
    timed = getattr((item.funcargs or {}).get("benchmark"), "stats", None)
    if timed and timed.stats:
        _medians[item.name] = timed.stats.median
        _declared.update({ratio.label: ratio for ratio in getattr(item.module, "RATIOS", ())})


def pytest_terminal_summary(terminalreporter):
    rows = [
        (ratio.target, _medians[ratio.time_of] / _medians[ratio.over])
        for ratio in _declared.values()
        if ratio.time_of in _medians and ratio.over in _medians
    ]
    rows += _reported
    if rows:
        terminalreporter.section("ratios against their targets")
    for target, value in rows:
        width = max(len(other.label) for other, _ in rows)
        line = f"{target.label:<{width}} {value:9.2f}x   {target.verdict(value)}"
        terminalreporter.line(line, red=not target.is_met(value))
