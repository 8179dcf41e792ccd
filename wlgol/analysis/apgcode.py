"""The canonical apgcode of a still life, oscillator or spaceship."""

from wlgol.analysis._wechsler import spellings
from wlgol.analysis.cycles import Cycle, displacement
from wlgol.analysis.history import Advance
from wlgol.life.orientation import SQUARE, Orientation
from wlgol.life.pattern import Pattern, occupied
from wlgol.life.rule import dynamics_of

# Every phase must be spelt eight ways, and the result is a name: past these it is of no use.
_MOST_CELLS = 2_000_000  # in all phases together
_LONGEST_SIDE = 65_536


def apgcode_of(cycle: Cycle, advance: Advance) -> str | None:
    """The shortest code, then the first in ASCII order, that loads as the same object.

    There is none for more than two states, nor for an object that needs the edge of its grid.
    """
    phase, period = cycle.start, cycle.period
    dynamics = dynamics_of(phase.rule)
    if dynamics.states > 2 or phase.population * period > _MOST_CELLS:
        return None
    if dynamics.grid:
        phase = phase.with_rule(str(phase.rule).partition(":")[0])
        if displacement(phase, advance(phase, period)) != cycle.displacement:
            return None

    # A code loads at generation 0, so under an alternating rule only even phases will do.
    stride = dynamics.phase_count
    phase = advance(phase, phase.generation % stride)
    orientations = _on_squares(dynamics.symmetries)
    best: list[str] = []
    for _ in range(0, period, stride):
        if not phase.bbox or max(phase.bbox[2:]) > _LONGEST_SIDE:
            return None
        best = [min(best + spellings(occupied(phase), orientations), key=_rank)]
        phase = advance(phase, stride)
    return f"{_prefix(cycle, phase)}_{best[0]}"


def _rank(code: str) -> tuple[int, str]:
    return len(code), code


def _prefix(cycle: Cycle, phase: Pattern) -> str:
    if any(cycle.displacement):
        return f"xq{cycle.period}"
    return f"xp{cycle.period}" if cycle.period > 1 else f"xs{phase.population}"


def _on_squares(symmetries: tuple[Orientation, ...]) -> list[tuple[bool, bool, bool]]:
    """Those that are turns and flips of the square grid, as (transpose, flip_x, flip_y)."""
    return [
        (not each.xx, each.xx + each.xy < 0, each.yx + each.yy < 0)
        for each in symmetries
        if each in SQUARE.orientations
    ]
