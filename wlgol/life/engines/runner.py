"""Advances planes of cells by any number of generations, on the engine that was asked for."""

import os
from contextvars import copy_context
from math import inf
from operator import index
from time import monotonic

from wlgol.errors import RuleError
from wlgol.life.dynamics import Dynamics
from wlgol.life.engines.auto import AutoEngine
from wlgol.life.engines.engines import Engine, Jumps, Tiles
from wlgol.life.planes import Planes
from wlgol.watch import checkpoint, watching

ENGINES = ("auto", "tiles", "hashlife")


class Runner:
    """Keeps an engine, with its tiles and measurements, between calls. For one thread at a time."""

    def __init__(self, engine: str = "auto", threads: int | None = None) -> None:
        if engine not in ENGINES:
            raise ValueError(f"the engine must be auto, tiles or hashlife, not {engine!r}")
        if threads is not None and index(threads) < 1:
            raise ValueError(f"the number of threads must be 1 or more, not {threads}")
        self._name = engine
        self._threads = threads or len(os.sched_getaffinity(0))
        self._dynamics: Dynamics | None = None
        self._engine: Engine

    def advance(
        self,
        dynamics: Dynamics,
        planes: Planes,
        generation: int,
        count: int,
        within: float | None = None,
    ) -> tuple[Planes, int]:
        """The later planes, and the generations done: all, unless `within` seconds ran out."""
        if dynamics != self._dynamics:
            self._engine, self._dynamics = self._engine_for(dynamics), dynamics
        if count == 0 or not any(planes):
            return planes, count
        engine = self._engine
        deadline = inf if within is None else monotonic() + within
        engine.load(planes, generation)
        done = _run_to_end(engine, count) if within is None else _run_until(engine, count, deadline)
        return engine.planes(), done

    def _engine_for(self, dynamics: Dynamics) -> Engine:
        if self._name != "tiles":
            hashlife = None if dynamics.grid else dynamics.hashlife_stepper(self._threads)
            if hashlife and self._name == "auto":
                return AutoEngine(dynamics, hashlife, self._threads)
            if hashlife:
                return Jumps(hashlife)
        if self._name == "hashlife":
            obstacle = "a bounded grid" if dynamics.grid else "this rule"
            raise RuleError(f"HashLife cannot run {obstacle}; use the engine auto or tiles")
        return Tiles(dynamics, self._threads)


def _run_to_end(engine: Engine, count: int) -> int:
    done = shown = 0
    caller = copy_context()

    def report(generations: int) -> None:
        nonlocal shown
        shown = max(shown, generations)  # a guess may have been too bold
        caller.run(checkpoint, shown / count)

    # An engine gives bare signs of life. The caller's watcher gets them with the progress added.
    with watching(lambda _: report(done + engine.underway())):
        while done < count:
            done += engine.run(count - done, inf, False)
            report(done)
    return done


def _run_until(engine: Engine, count: int, deadline: float) -> int:
    done = engine.run(count, deadline - monotonic(), True)
    while done < count and (seconds := deadline - monotonic()) > 0:
        checkpoint(done / count)
        done += engine.run(count - done, seconds, True)
    return done
