"""The figures of --stats, as JSON lines. They need no timer, and their memory does not grow."""

import json
import math
import sys
import time
from collections import Counter
from typing import TextIO

from wlgol.app.clock import TOLERANCE
from wlgol.life.dynamics import Planes
from wlgol.trees._bands import population

_HIDDEN = 1.0  # a frame this many seconds late means that the window was hidden, not slow


class Durations:
    """A histogram in microseconds, to three significant digits."""

    def __init__(self) -> None:
        self._counts: Counter[float] = Counter()

    def __bool__(self) -> bool:
        return bool(self._counts)

    def add(self, seconds: float) -> None:
        self._counts[float(f"{seconds * 1e6:.3g}")] += 1

    def percentile(self, percent: int) -> float:
        rank = math.ceil(self._counts.total() * percent / 100)
        for microseconds in sorted(self._counts):
            rank -= self._counts[microseconds]
            if rank <= 0:
                return microseconds
        return 0.0

    def summary(self, name: str) -> dict[str, float]:
        return {f"{name}_us_p{percent}": self.percentile(percent) for percent in (50, 99)}


class Stats:
    """Totals and percentiles cover the whole run."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self._stream = stream or sys.stderr
        self._started = time.monotonic()
        self._reported_second = -1
        self._frames = self._cells_repainted = self._presented = 0
        self._frames_missed = 0.0
        self._frame_times = Durations()
        self._intervals = Durations()
        self._input_delays = Durations()

    def frame_drawn(self, seconds: float, cells_repainted: int) -> None:
        self._frames += 1
        self._cells_repainted += cells_repainted
        self._frame_times.add(seconds)

    def input_shown(self, seconds: float) -> None:
        """The time from reading an input event to committing the frame that answers it."""
        self._input_delays.add(seconds)

    def frame_presented(self, gap: float | None, refresh: float, rate: float) -> None:
        """`gap` is the time since the frame before, if both belong to one steady run.

        Such a run should show a frame for each tick or each refresh, whichever is rarer. Those
        that it does not show count as missed; one that is late shows in the intervals.
        """
        self._presented += 1
        if gap is None:
            return
        period = max(1 / rate, refresh)
        if gap >= period + _HIDDEN:
            return
        self._intervals.add(gap)
        if not refresh:  # the display's rate is unknown, and so is what it could have shown
            return
        whole_refreshes = round(period / refresh) * refresh
        if math.isclose(period, whole_refreshes, rel_tol=TOLERANCE):  # the clock keeps in step
            period = whole_refreshes
        # At full rate only whole frames count, since a headless compositor's run a little long.
        self._frames_missed += (round(gap / period) if period == refresh else gap / period) - 1

    def report_each_second(self, generation: int, planes: Planes) -> None:
        second = int(time.monotonic() - self._started)
        if second != self._reported_second:
            self._reported_second = second
            self.report(generation, planes)

    def report(self, generation: int, planes: Planes, final: bool = False) -> None:
        line: dict[str, float] = {
            "generation": generation,
            "population": population(planes),
            "frames": self._frames,
            "cells_repainted": self._cells_repainted,
            **self._frame_times.summary("frame"),
        }
        if self._presented:
            line["presented"] = self._presented
            line["missed"] = max(0, round(self._frames_missed))
        if self._intervals:
            line |= self._intervals.summary("interval")
        if self._input_delays:
            line |= self._input_delays.summary("input_to_commit")
        if final:
            line["final"] = True
        print(json.dumps(line), file=self._stream, flush=True)
