"""Advances planes of cells by any number of generations, on the engine that was asked for."""

import os
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from math import inf
from operator import index
from time import monotonic, thread_time

from wlgol.errors import LimitError, RuleError
from wlgol.life.dynamics import Dynamics, Planes, TileStepper
from wlgol.life.engines.auto import FEW_TILES, AutoEngine
from wlgol.life.engines.hashlife import HashLifeEngine
from wlgol.life.engines.interface import Engine
from wlgol.life.engines.tiles import TilesOnlyEngine
from wlgol.store._store import require
from wlgol.tiles._engine import tiles_needed
from wlgol.trees._bands import population
from wlgol.watch import checkpoint, subtask, watching

ENGINES = ("auto", "tiles", "hashlife")

# Work within both of these goes straight to tiles: choosing would take longer than doing it.
SMALL_POPULATION = 1024
SMALL_DISTANCE = 1024  # generations times the rule's reach
LONG_STEP = 256  # generations between populations, from which HashLife may be the faster
BYTES_PER_SAMPLE = 40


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
        self._small_count = 0  # the most generations that are small work under these dynamics
        self._small_tiles: TileStepper | None = None
        self._engine: Engine | None = None

    @property
    def holds_little(self) -> bool:
        """Whether keeping this runner for later costs next to no memory."""
        tiles = self._small_tiles
        return tiles is not None and tiles.tile_count <= SMALL_POPULATION

    def advance(
        self,
        dynamics: Dynamics,
        planes: Planes,
        generation: int,
        count: int,
        within: float | None = None,
    ) -> tuple[Planes, int]:
        """The later planes, and the generations done: all, unless `within` seconds ran out."""
        if dynamics is not self._dynamics:
            self._use(dynamics)
        if count == 0 or not any(planes):
            return planes, count
        if count <= self._small_count and _is_small(planes):
            try:
                tiles = self._small_tiles = self._small_tiles or dynamics.tile_stepper(1)
                self._engine = None
                tiles.load(planes, generation)
                done = tiles.run(count, inf if within is None else within)
                return tiles.planes(), done
            except LimitError:  # such as for cells too far apart for tiles
                tiles = None  # so that their memory is free
        self._small_tiles = None
        engine = self._engine = self._engine or self._engine_for(dynamics)
        deadline = inf if within is None else monotonic() + within
        engine.load(planes, generation)
        done = _run_to_end(engine, count) if within is None else _run_until(engine, count, deadline)
        return engine.planes(), done

    def populations(
        self, dynamics: Dynamics, planes: Planes, generation: int, samples: int, step: int
    ) -> list[int]:
        """The population after each of some steps."""
        require(samples * BYTES_PER_SAMPLE, f"a list of {samples:,} populations")
        if step < LONG_STEP and tiles_needed(planes) <= FEW_TILES:
            tiles = dynamics.tile_stepper(self._threads)
            with suppress(LimitError):
                tiles.load(planes, generation)
                return tiles.populations(samples, step)
            del tiles
        series = []
        for sample in range(samples):
            checkpoint(sample / samples)
            with subtask():
                planes, _ = self.advance(dynamics, planes, generation + sample * step, step)
            series.append(population(planes))
        return series

    def _use(self, dynamics: Dynamics) -> None:
        if dynamics != self._dynamics:
            forced = self._name == "hashlife"  # made now, since it may refuse the rule
            self._engine = self._engine_for(dynamics) if forced else None
            self._small_count = 0 if forced else SMALL_DISTANCE // dynamics.reach
            self._small_tiles = None
        self._dynamics = dynamics

    def _engine_for(self, dynamics: Dynamics) -> Engine:
        new_tiles = partial(dynamics.tile_stepper, self._threads)
        wanted = self._name != "tiles" and dynamics.grid is None
        if wanted and (stepper := dynamics.hashlife_stepper(self._threads)):
            hashlife = HashLifeEngine(stepper, thread_time)
            if self._name == "hashlife":
                return hashlife
            return AutoEngine(hashlife, new_tiles, tiles_needed, self._threads, thread_time)
        if self._name == "hashlife":
            obstacle = "a bounded grid" if dynamics.grid else "this rule"
            raise RuleError(f"HashLife cannot run {obstacle}; use the engine auto or tiles")
        return TilesOnlyEngine(new_tiles())


def _is_small(planes: Planes) -> bool:
    for plane in planes:  # noqa: SIM110 - a generator would add a tenth to a small step
        if plane.population > SMALL_POPULATION:
            return False
    return True


def _run_to_end(engine: Engine, count: int) -> int:
    done = shown = 0
    caller = copy_context()

    def report(generations: int) -> None:
        nonlocal shown
        shown = max(shown, generations)  # a guess may have been too high
        caller.run(checkpoint, shown / count)

    # An engine's checkpoints carry no progress. The caller's watcher gets them with it added.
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
