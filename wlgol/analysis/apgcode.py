"""The canonical apgcode of a still life, oscillator or spaceship."""

from functools import lru_cache
from itertools import islice

from wlgol.analysis._wechsler import spellings
from wlgol.analysis.cycles import Cycle, displacement
from wlgol.analysis.trajectory import Advancer
from wlgol.life.orientation import SQUARE, Orientation
from wlgol.life.pattern import Pattern, occupied
from wlgol.life.rule import dynamics_of

# Every phase must be spelt eight ways, and a code any longer than this is of no use as a name.
_MAX_CELLS = 2_000_000  # in all phases together
_MAX_SIDE = 65_536

# apgsearch calls an object oversized if no phase is within both of these.
_CENSUS_AREA = 40_000  # of its box, with a border of one cell
_CENSUS_LENGTH = 1280


def apgcode_of(cycle: Cycle, advance: Advancer) -> str | None:
    """The shortest code, then the first in ASCII order, that loads as the same object.

    There is none for more than two states, nor for an object that needs the edge of its grid.
    """
    dynamics = dynamics_of(cycle.start.rule)
    if dynamics.states > 2 or cycle.start.population * cycle.period > _MAX_CELLS:
        return None
    if dynamics.grid:
        start = cycle.start.with_rule(str(cycle.start.rule).partition(":")[0])
        if displacement(start, advance(start, cycle.period)) != cycle.displacement:
            return None
        cycle = cycle._replace(start=start)
    phases = _loadable_phases(cycle, advance)
    if any(max(_size(phase)) > _MAX_SIDE for phase in phases):
        return None
    return f"x{_kind(cycle)}_{_best_spelling(phases)}"


def census_code(cycle: Cycle, advance: Advancer) -> str:
    """The apgcode of a two-state object on the plane, or `ov_` and its kind if it is oversized."""
    if cycle.start.population * cycle.period <= _MAX_CELLS:
        phases = [phase for phase in _loadable_phases(cycle, advance) if _fits_a_census(phase)]
        if phases and len(spelling := _best_spelling(phases)) <= _CENSUS_LENGTH:
            return f"x{_kind(cycle)}_{spelling}"
    return f"ov_{_kind(cycle)}"


def _loadable_phases(cycle: Cycle, advance: Advancer) -> list[Pattern]:
    """A code loads at generation 0, so under an alternating rule only even phases will do."""
    phase_count = dynamics_of(cycle.start.rule).phase_count
    phases = islice(cycle.phases(advance), cycle.period)
    return [phase for phase in phases if phase.generation % phase_count == 0]


def _size(pattern: Pattern) -> tuple[int, int]:
    return (pattern.bbox or (0, 0, 0, 0))[2:]


def _fits_a_census(pattern: Pattern) -> bool:
    width, height = _size(pattern)
    return (width + 2) * (height + 2) <= _CENSUS_AREA


def _best_spelling(phases: list[Pattern]) -> str:
    orientations = _on_squares(dynamics_of(phases[0].rule).symmetries)
    codes = (code for phase in phases for code in spellings(occupied(phase), orientations))
    return min(codes, key=lambda code: (len(code), code))


def _kind(cycle: Cycle) -> str:
    if any(cycle.displacement):
        return f"q{cycle.period}"
    return f"p{cycle.period}" if cycle.period > 1 else f"s{cycle.start.population}"


@lru_cache(maxsize=16)
def _on_squares(symmetries: tuple[Orientation, ...]) -> list[tuple[bool, bool, bool]]:
    """Those that are turns and flips of the square grid, as (transpose, flip_x, flip_y)."""
    return [
        (not each.xx, each.xx + each.xy < 0, each.yx + each.yy < 0)
        for each in symmetries
        if each in SQUARE.orientations
    ]
