"""Advances planes of cells by any number of generations, on the engine that was asked for."""

from contextlib import suppress
from functools import cache
from math import inf
from operator import index
from weakref import ref

from wlgol.errors import LimitError, RuleError
from wlgol.life.dynamics import Dynamics, Planes, TileStepper
from wlgol.life.engines.chooser import Chooser
from wlgol.life.engines.engine import Engine, Steppers
from wlgol.life.engines.jumping import SHORTEST_JUMP, HashLife, StreamLife
from wlgol.life.engines.stepping import Flat, Tiles
from wlgol.store._store import require, usage
from wlgol.store.machine import processor_count
from wlgol.tiles._engine import tiles_needed
from wlgol.trees._bands import population
from wlgol.watch import checkpoint, subtask

# The stepping engines come first. A jumping engine is tried while the one before it is the best.
TABLE: dict[str, type[Engine]] = {
    "tiles": Tiles,
    "flat": Flat,
    "hashlife": HashLife,
    "streamlife": StreamLife,
}
ENGINES = ("auto", *TABLE)

# Work within both of these goes straight to tiles: choosing would take longer than doing it.
SMALL_POPULATION = 1024
SMALL_DISTANCE = 1024  # generations times the rule's reach
SMALL_TILES = 1024  # tiles that cost little to load again, or to keep

# Tiles count a series of populations by themselves, within both of these.
LONG_STEP = 256  # generations between populations, from which HashLife may be the faster
FEW_TILES = 1 << 14
BYTES_PER_SAMPLE = 40

IDLE_SHARE = 1 / 8  # of the budget: the most that a runner keeps between calls of `Pattern.advance`

_default_threads = cache(processor_count)


class Runner:
    """Keeps the engines, and what they have measured, between calls. For one thread at a time."""

    def __init__(self, engine: str = "auto", threads: int | None = None) -> None:
        if engine not in ENGINES:
            raise ValueError(f"the engine must be one of {', '.join(ENGINES)}, not {engine!r}")
        if threads is not None and index(threads) < 1:
            raise ValueError(f"the number of threads must be 1 or more, not {threads}")
        self._options = engine, threads
        self._dynamics: Dynamics | None = None
        self._steppers: Steppers
        self._kinds: list[type[Engine]] = []  # that can run these dynamics, once that is known
        self._small_count = 0  # the most generations that are small work under these dynamics
        self._small_tiles: TileStepper | None = None
        self._chooser: Chooser | None = None

    @staticmethod
    def idle(engine: str, threads: int | None) -> "Runner":
        """The runner that was last put to `rest` with these options, or else a new one."""
        resting = _resting.pop((engine, threads), None)
        return resting[0] if resting else Runner(engine, threads)

    def rest(self, result: object) -> None:
        """Wait for the next call of `idle`. If that costs memory, only while `result` exists."""
        tiles = self._small_tiles
        holds_little = not self._chooser and not (tiles and tiles.tile_count > SMALL_TILES)
        _resting[self._options] = self, None if holds_little else self._keep_while_alive(result)

    def _keep_while_alive(self, result: object) -> object:
        """Give up what is too large to keep. The weak reference drops the rest with `result`."""
        if self._chooser:
            self._chooser.forget_start()
        if (memory := usage()).charged > IDLE_SHARE * memory.budget:
            self._small_tiles = None
            self._steppers.clear()
        options = self._options
        return ref(result, lambda _: _resting.pop(options, None))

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
        seconds = inf if within is None else within
        chooser = self._chooser
        if chooser and not chooser.resume(planes, generation):
            chooser = None
        # A pattern that has needed a chooser keeps it, even through a dip in its population.
        needs_chooser = chooser and (count >= SHORTEST_JUMP or chooser.work.tiles > SMALL_TILES)
        if count <= self._small_count and not needs_chooser and _is_small(planes):
            try:
                if not (tiles := self._small_tiles):
                    tiles = self._small_tiles = dynamics.tile_stepper(1)
                if self._chooser is not chooser:
                    self._chooser = None
                    self._steppers.clear()
                tiles.load(planes, generation)
                done = tiles.run(count, seconds)
                if chooser:
                    chooser.follow(tiles.planes(), generation + done)
                return tiles.planes(), done
            except LimitError:  # such as for cells too far apart for tiles
                tiles = None  # so that their memory is free
        self._small_tiles = None
        self._chooser = chooser or self._new_chooser(planes, generation)
        return self._chooser.advance(count, seconds)

    def populations(
        self, dynamics: Dynamics, planes: Planes, generation: int, samples: int, step: int
    ) -> list[int]:
        """The population after each of some steps."""
        require(samples * BYTES_PER_SAMPLE, f"a list of {samples:,} populations")
        if step < LONG_STEP and tiles_needed(planes) <= FEW_TILES:
            tiles = dynamics.tile_stepper(self._options[1] or _default_threads())
            with suppress(LimitError):
                tiles.load(planes, generation)
                return tiles.populations(samples, step)
            del tiles  # so that their memory is free
        series = []
        for sample in range(samples):
            checkpoint(sample / samples)
            with subtask():
                planes, _ = self.advance(dynamics, planes, generation + sample * step, step)
            series.append(population(planes))
        return series

    def _new_chooser(self, planes: Planes, generation: int) -> Chooser:
        self._kinds = self._kinds or [kind for kind in TABLE.values() if self._steppers[kind]]
        # These cells may be an edit of the last pattern, or one of its earlier generations.
        jump_first = self._chooser is not None and self._chooser.has_won_by_jumping
        return Chooser(self._kinds, self._steppers, planes, generation, jump_first)

    def _use(self, dynamics: Dynamics) -> None:
        if dynamics != self._dynamics:
            name, threads = self._options
            steppers = Steppers(dynamics, threads or _default_threads())
            kinds = [] if name == "auto" else [TABLE[name]]
            if kinds and not steppers[kinds[0]]:
                runs_rule = kinds[0].new_stepper(dynamics.on_grid(None), 1) is not None
                obstacle = "this bounded grid" if runs_rule else "this rule"
                raise RuleError(
                    f"{kinds[0].title} cannot run {obstacle}; use the engine auto or tiles"
                )
            self._steppers, self._kinds = steppers, kinds
            self._small_count = SMALL_DISTANCE // dynamics.reach if name in ("auto", "tiles") else 0
            self._small_tiles = self._chooser = None
        self._dynamics = dynamics


# Scripts call `Pattern.advance` in loops. A runner in use is not in here, so no threads share one.
_resting: dict[tuple[str, int | None], tuple[Runner, object]] = {}


def _is_small(planes: Planes) -> bool:
    for plane in planes:  # noqa: SIM110 - a generator would add a tenth to a small step
        if plane.population > SMALL_POPULATION:
            return False
    return True
