"""Advances patterns on the tile engine."""

import os
import time

from wlgol._life import TileEngine
from wlgol._tree import Tree
from wlgol.life.dynamics import Dynamics
from wlgol.watch import checkpoint

ENGINES = ("auto", "tiles", "hashlife")
SLICE_SECONDS = 0.02


class Runner:
    """Keeps an engine between calls. For one thread at a time."""

    def __init__(self, engine: str = "auto", threads: int | None = None) -> None:
        self._threads = threads or len(os.sched_getaffinity(0))
        self._dynamics: Dynamics | None = None

    def advance(
        self,
        dynamics: Dynamics,
        planes: tuple[Tree, ...],
        generation: int,
        count: int,
        within: float | None = None,
    ) -> tuple[tuple[Tree, ...], int]:
        if dynamics != self._dynamics:
            self._dynamics, self._tiles = dynamics, TileEngine(dynamics, self._threads)
        deadline = time.monotonic() + (float("inf") if within is None else within)
        self._tiles.load(planes, generation)
        done = 0
        while done < count:
            done += self._tiles.run(count - done, min(SLICE_SECONDS, deadline - time.monotonic()))
            checkpoint(done / count)
            if time.monotonic() >= deadline:
                break
        return self._tiles.planes(), done
