"""What the benchmarks of frames share: a buffer, and ways to draw generations into it."""

import mmap
import os
import subprocess
import sys
from functools import cache
from importlib import import_module
from itertools import cycle
from pathlib import Path

from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import advance_with, planes_of
from wlgol.view.painter import Painter, Target
from wlgol.view.palette import palette_for
from wlgol.view.scene import Canvas, Overlays, Scene
from wlgol.view.theme import DARK


@cache
def compiled_baseline():
    """Built on first use by the project's own setup.py, and so never part of a wheel."""
    subprocess.run(
        [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"],
        cwd=Path(__file__).parent.parent,
        env={**os.environ, "WLGOL_SOURCES": "benchmarks"},
        check=True,
    )
    return import_module("benchmarks._redraw").Redraw


def generations(pattern, count):
    runner, series = Runner("tiles"), [pattern]
    while len(series) < count:
        series.append(advance_with(runner, series[-1], 1))
    return series


class Stage:
    """A buffer of shared memory, like the window's, that is all canvas."""

    def __init__(self, size, camera):
        self.size, self.canvas = size, Canvas((0, 0, *size), camera, DARK)
        self.overlays, self.layers, self.readouts = Overlays(), (), ()
        self.pixels = mmap.mmap(-1, 4 * size[0] * size[1])
        self.painter, self.target = Painter(), Target(self.pixels, *size)

    def scene(self, pattern):
        planes = planes_of(pattern)
        return Scene(self.size, self.canvas, planes, self.overlays, self.layers, self.readouts)

    def draw(self, pattern):
        """From a Pattern to pixels and damage boxes, as the window does it."""
        if self.painter.prepare(self.scene(pattern)):
            return self.painter.paint(self.target)
        return []

    def baseline(self):
        camera, palette = self.canvas.camera, palette_for(self.canvas)
        return compiled_baseline()(self.pixels, *self.size, camera, palette)

    def incremental(self, series):
        """A function that draws the next generation of a series."""
        self.draw(series[-1])
        following = cycle(series).__next__
        painter, target, size, canvas = self.painter, self.target, self.size, self.canvas
        overlays, layers = self.overlays, self.layers

        def frame():  # `draw`, without the cost of this class's own indirections
            if painter.prepare(Scene(size, canvas, planes_of(following()), overlays, layers, ())):
                return painter.paint(target)
            return []

        return frame

    def redraw(self, series):
        """The same by the baseline, once it has shown that it gives the painter's pixels."""
        baseline, following = self.baseline(), cycle(series).__next__
        self.draw(series[-1])
        expected = self.pixels[:]
        baseline.memset()
        baseline.draw(planes_of(series[-1])[0])
        same = self.pixels[:] == expected
        assert same, "the baseline draws a different picture"
        return lambda: baseline.draw(planes_of(following())[0])
