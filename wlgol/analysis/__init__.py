"""What a pattern becomes: its kind, period, speed and apgcode."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import gcd
from operator import index
from typing import Literal

from wlgol.analysis.apgcode import apgcode_of
from wlgol.analysis.cycles import Cycle, find_cycle
from wlgol.analysis.growth import growth_period
from wlgol.analysis.history import Advance, samples
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import Pattern, advance_with
from wlgol.life.rule import dynamics_of
from wlgol.watch import subtask

DEFAULT_GENERATIONS = 100_000


@dataclass(frozen=True)
class Identification:
    """What `identify` found. A field that does not apply is None; `str()` gives a summary."""

    kind: str
    """One of "empty", "still life", "oscillator", "spaceship", "linear growth" or "unknown"."""
    period: int | None = None
    displacement: tuple[int, int] | None = None
    """The (x, y) that the pattern moves by in one period."""
    speed: str | None = None
    """A spaceship's speed in lowest terms, such as "c/4 diagonal"."""
    apgcode: str | None = None
    settles_at: int | None = None
    """The first generation, from the pattern's own on, that comes back or is empty."""
    searched: int | None = None
    """How many generations were looked at, when the kind is "unknown"."""

    def __str__(self) -> str:
        if self.kind == "unknown":
            return f"unknown after {self.searched:,} generations"
        parts = [self.kind]
        if self.period and self.kind != "still life":
            parts.append(f"period {self.period:,}")
        if self.speed:
            parts.append(self.speed)
        if self.settles_at:
            parts.append(f"from generation {self.settles_at:,}")
        return ", ".join(parts)


def identify(
    pattern: Pattern,
    max_generations: int = DEFAULT_GENERATIONS,
    *,
    engine: Literal["auto", "tiles", "hashlife"] = "auto",
    threads: int | None = None,
) -> Identification:
    """Find what the whole pattern does within `max_generations`.

    The search ends sooner if the pattern explodes; `searched` then says how far it got.
    """
    if not isinstance(pattern, Pattern):
        raise TypeError(f"identify takes a Pattern, not {type(pattern).__name__}")
    max_generations = index(max_generations)
    if max_generations < 0:
        raise ValueError("max_generations cannot be negative")
    runner = Runner(engine, threads)
    history: list[Pattern] = []

    def advance(pattern: Pattern, generations: int) -> Pattern:
        with subtask():
            return advance_with(runner, pattern, generations) if generations else pattern

    def recorded() -> Iterator[Pattern]:
        for sample in samples(pattern, max_generations, advance):
            history.append(sample)
            yield sample

    if cycle := find_cycle(recorded(), pattern, advance):
        needed = cycle.start.generation - pattern.generation + (cycle.period if cycle.start else 0)
        if needed <= max_generations:
            return _describe(cycle, advance)
        return Identification("unknown", searched=max_generations)
    grid = dynamics_of(pattern.rule).grid
    can_grow = grid is None or not (grid.width and grid.height)
    if can_grow and (period := growth_period(history, advance)):
        return Identification("linear growth", period)
    searched = min(history[-1].generation - pattern.generation, max_generations)
    return Identification("unknown", searched=searched)


def _describe(cycle: Cycle, advance: Advance) -> Identification:
    start, period, moved = cycle
    if not start:
        return Identification("empty", settles_at=start.generation)
    kind = "spaceship" if any(moved) else "oscillator" if period > 1 else "still life"
    speed = _speed(moved, period) if any(moved) else None
    return Identification(kind, period, moved, speed, apgcode_of(cycle, advance), start.generation)


def _speed(displacement: tuple[int, int], period: int) -> str:
    common = gcd(*displacement, period)
    short, long = sorted(abs(distance) // common for distance in displacement)
    light = "c" if period == common else f"c/{period // common}"
    if 0 < short < long:
        return f"({long},{short}){light} oblique"
    return f"{long if long > 1 else ''}{light} {'diagonal' if short else 'orthogonal'}"
