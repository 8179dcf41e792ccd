"""`identify`: a pattern's kind, period, speed and apgcode."""

from dataclasses import dataclass
from math import gcd
from typing import Literal

from wlgol.analysis.apgcode import apgcode_of, name_of
from wlgol.analysis.ash import Ash, simplified
from wlgol.analysis.board.settling import ash_on_board
from wlgol.analysis.cycles import Cycle
from wlgol.analysis.details import heat_of, mod_of, phases_if_few, rule_range
from wlgol.analysis.growth import Growth, QuadraticGrowth
from wlgol.analysis.growth_kinds import engine_of
from wlgol.analysis.outcome import DEFAULT_GENERATIONS, check_arguments, follow
from wlgol.analysis.trajectory import Advancer, Trajectory
from wlgol.life.editing import unmarked
from wlgol.life.orientation import HEXAGONAL, Lattice
from wlgol.life.pattern import Pattern, live_cells
from wlgol.life.rule import dynamics_of


@dataclass(frozen=True)
class Identification:
    """What `identify` found. A field that does not apply is None; `str()` gives a summary."""

    # Every field after the first needs a default, which older pickles fall back on.
    kind: str
    """One of "empty", "still life", "oscillator", "spaceship", "ash", "linear growth",
    "quadratic growth" and "unknown"."""
    period: int | None = None
    displacement: tuple[int, int] | None = None
    """The (x, y) that the pattern moves by in one period."""
    speed: str | None = None
    """The speed of a spaceship, puffer or rake in lowest terms, such as "c/4 diagonal"."""
    apgcode: str | None = None
    settles_at: int | None = None
    """The first generation, from the pattern's own on, that comes back, is empty or is ash."""
    searched: int | None = None
    """How many generations were looked at, for growth and when the kind is "unknown"."""
    name: str | None = None
    """The object's common name."""
    growth: str | None = None
    """"gun", "puffer" or "rake", when the kind is "linear growth"."""
    mod: int | None = None
    """The generations after which the object is back in any orientation."""
    heat: float | None = None
    """How many cells change in a generation, on average."""
    min_rule: str | None = None
    """The isotropic rule with the fewest births and survivals in which the object evolves so."""
    max_rule: str | None = None
    """The isotropic rule with the most births and survivals in which it does."""
    limit: str | None = None
    """"population" or "memory", if the kind is "unknown" because of that limit."""

    def __str__(self) -> str:
        if self.kind == "unknown":
            reason = f", at the limit of {self.limit}" if self.limit else ""
            return f"unknown after {self.searched:,} generations{reason}"
        parts = [self.kind]
        if self.period and self.kind != "still life":
            parts.append(f"period {self.period:,}")
        if self.speed:
            parts.append(self.speed)
        if self.settles_at:
            parts.append(f"from generation {self.settles_at:,}")
        return ", ".join(parts)

    def _repr_html_(self) -> str:
        from wlgol.analysis.notebook import table_of_values

        return table_of_values(vars(self))


def identify(
    pattern: Pattern,
    max_generations: int = DEFAULT_GENERATIONS,
    *,
    engine: Literal["auto", "tiles", "flat", "hashlife", "streamlife"] = "auto",
    threads: int | None = None,
) -> Identification:
    """Find what the whole pattern does within `max_generations`.

    Growth is judged and not proved. The search ends sooner if the pattern grows too large;
    `searched` then says how far it got.
    """
    max_generations = check_arguments("identify", pattern, max_generations)
    trajectory = Trajectory(unmarked(pattern), Advancer(engine, threads, keep_marks=False))
    ash = engine == "auto" and ash_on_board(trajectory.first, max_generations, trajectory.advance)
    outcome = simplified(ash) if ash else follow(trajectory, max_generations)
    last = pattern.generation + max_generations
    searched = min(trajectory.span, max_generations)
    match outcome:
        case Cycle(start) if not live_cells(start) and start.generation <= last:
            return Identification("empty", settles_at=start.generation)
        case Cycle(start, period) as cycle if start.generation + period <= last:
            return _describe(cycle, trajectory.advance)
        case Ash(start) if start.generation <= last:
            return Identification("ash", settles_at=start.generation)
        case Growth() as growth:
            kind, period, moved = engine_of(growth, trajectory.advance)
            speed = _speed_if_moving(moved, period, pattern)
            return Identification(
                "linear growth", period, speed=speed, searched=searched, growth=kind
            )
        case QuadraticGrowth():
            return Identification("quadratic growth", searched=searched)
        case None:
            return Identification("unknown", searched=searched, limit=trajectory.limit)
    return Identification("unknown", searched=max_generations)


def speed_of(displacement: tuple[int, int], period: int, lattice: Lattice) -> str:
    common = gcd(*displacement, period)
    dx, dy = (distance // common for distance in displacement)
    # Hexagons have a third axis. A move is made of steps along the two that lie nearest to it.
    short, long, *_ = sorted(map(abs, (dx, dy, dx - dy) if lattice == HEXAGONAL else (dx, dy)))
    light = "c" if period == common else f"c/{period // common}"
    if 0 < short < long:
        return f"({long},{short}){light} oblique"
    return f"{long if long > 1 else ''}{light} {'diagonal' if short else 'orthogonal'}"


def _speed_if_moving(moved: tuple[int, int], period: int, pattern: Pattern) -> str | None:
    return speed_of(moved, period, dynamics_of(pattern.rule).lattice) if any(moved) else None


def _describe(cycle: Cycle, advance: Advancer) -> Identification:
    start, period, moved = cycle
    kind = "spaceship" if any(moved) else "oscillator" if period > 1 else "still life"
    speed = _speed_if_moving(moved, period, start)
    code = apgcode_of(cycle, advance)
    phases = phases_if_few(cycle, advance)
    min_rule, max_rule = (rule_range(phases) if phases else None) or (None, None)
    return Identification(
        kind,
        period,
        displacement=moved,
        speed=speed,
        apgcode=code,
        settles_at=start.generation,
        name=name_of(code),
        mod=mod_of(cycle, advance),
        heat=heat_of(phases, advance) if phases else None,
        min_rule=min_rule,
        max_rule=max_rule,
    )
