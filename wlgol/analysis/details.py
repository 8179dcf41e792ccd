"""Further facts about an object that repeats: its mod, its heat, and the rules that it works in."""

from functools import cache, reduce
from itertools import pairwise
from operator import or_

from wlgol.analysis._patches import neighbourhoods
from wlgol.analysis.cycles import Cycle, displacement, divisors
from wlgol.analysis.trajectory import Advancer
from wlgol.life.families.neighbourhoods import CENTRE, MOORE, letters_for, with_count, with_letter
from wlgol.life.orientation import SQUARE
from wlgol.life.pattern import Pattern, occupied, planes_of
from wlgol.life.planes import differences
from wlgol.life.rule import Rule, dynamics_of

# Heat and the range of rules need every phase, so they are left out past this much work.
_MAX_CELLS = 4_000_000  # in all phases together
_CELLS_PER_PHASE = 200  # what a phase costs however small it is

_MAX_TURNED_CELLS = 100_000  # of hexagons, which are turned one at a time
_MAX_TURN_ORDER = 6  # no turn or flip of a lattice needs more repeats to come full circle


def mod_of(cycle: Cycle, advance: Advancer) -> int | None:
    """The time until the start is back, turned or flipped or not. None on a bounded grid."""
    start, period, _ = cycle
    dynamics = dynamics_of(start.rule)
    if dynamics.grid or (dynamics.lattice != SQUARE and start.population > _MAX_TURNED_CELLS):
        return None
    for shorter in divisors(period)[:-1]:
        if period // shorter <= _MAX_TURN_ORDER:
            later = advance(start, shorter)
            if later.population == start.population and any(
                displacement(copy, later) is not None for copy in start.orientations()
            ):
                return shorter
    return period


def phases_if_few(cycle: Cycle, advance: Advancer) -> list[Pattern] | None:
    if (cycle.start.population + _CELLS_PER_PHASE) * cycle.period > _MAX_CELLS:
        return None
    return cycle.phases(advance)


def heat_of(phases: list[Pattern], advance: Advancer) -> float:
    planes = map(planes_of, (*phases, advance(phases[-1], 1)))
    return sum(differences(*pair).population for pair in pairwise(planes)) / len(phases)


def rule_range(phases: list[Pattern]) -> tuple[str, str] | None:
    """The least and the greatest isotropic rule that give these phases, if theirs is one."""
    dynamics = dynamics_of(phases[0].rule)
    tables = dynamics.life_like_tables if dynamics.states == 2 else None
    isotropic = set(dynamics.symmetries) == set(SQUARE.orientations)
    if not tables or len(tables) > 1 or dynamics.grid or not isotropic:
        return None
    seen = reduce(or_, (neighbourhoods(occupied(phase)) for phase in phases))
    alive = sum(state << cells for cells, state in enumerate(tables[0]))
    needed, forbidden = seen & alive, seen & ~alive | 1  # empty space must stay empty

    def spell(transitions: int, shift: int, present: bool) -> str:
        named = _arrangements().items()
        return "".join(
            name for name, cells in named if bool(transitions >> shift & cells) == present
        )

    least = Rule(f"B{spell(needed, 0, True)}/S{spell(needed, CENTRE, True)}")
    greatest = Rule(f"B{spell(forbidden, 0, False)}/S{spell(forbidden, CENTRE, False)}")
    return str(least), str(greatest)


@cache
def _arrangements() -> dict[str, int]:
    """The set of neighbourhoods, with a dead centre, that each of Hensel's names stands for."""
    lettered = {
        f"{count}{letter}": with_letter(count, letter)
        for count in range(1, 8)
        for letter in letters_for(count)
    }
    return {"0": with_count(MOORE, 0), **lettered, "8": with_count(MOORE, 8)}
