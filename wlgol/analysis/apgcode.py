"""The canonical apgcode of a still life, oscillator or spaceship, and its common name."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from wlgol.analysis._wechsler import spellings
from wlgol.analysis.boxes import box_of, longer_side, origin_of
from wlgol.analysis.cycles import Cycle, displacement
from wlgol.analysis.trajectory import Advancer
from wlgol.formats.apgcode import layer_bits
from wlgol.life import planes as plane_ops
from wlgol.life.editing import on_plane
from wlgol.life.pattern import Pattern, planes_of
from wlgol.life.rule import dynamics_of
from wlgol.trees._tree import Tree

# Every phase must be spelt in every orientation, and a longer code is of no use as a name.
_MAX_CELLS = 2_000_000  # in all phases together
_MAX_SIDE = 65_536

# apgsearch calls an object oversized if no phase is within both of these.
_CENSUS_AREA = 40_000  # of its box, with a border of one cell
_CENSUS_LENGTH = 1280


def apgcode_of(cycle: Cycle, advance: Advancer) -> str | None:
    """The shortest code, then the first in ASCII order, that loads as the same object.

    There is none for an object that needs the edge of its grid, nor for more than two states
    outside Generations.
    """
    dynamics = dynamics_of(cycle.start.rule)
    if dynamics.states > 2 and not dynamics.is_generations:
        return None
    if cycle.start.population * cycle.period > _MAX_CELLS:
        return None
    if dynamics.grid:
        start = on_plane(cycle.start)
        if displacement(start, advance(start, cycle.period)) != cycle.displacement:
            return None
        cycle = cycle._replace(start=start)
    phases = _loadable_phases(cycle, advance)
    if any(longer_side(phase) > _MAX_SIDE for phase in phases):
        return None
    return f"x{_kind(cycle)}_{_best_spelling(phases)}"


def census_code(cycle: Cycle, advance: Advancer) -> str:
    """The apgcode of an object on the plane, or `ov_` and its kind if it is oversized."""
    if cycle.start.population * cycle.period <= _MAX_CELLS:
        phases = [phase for phase in _loadable_phases(cycle, advance) if _fits_a_census(phase)]
        if phases and len(spelling := _best_spelling(phases)) <= _CENSUS_LENGTH:
            return f"x{_kind(cycle)}_{spelling}"
    return f"ov_{_kind(cycle)}"


def name_of(apgcode: str | None) -> str | None:
    return known_names().get(apgcode) if apgcode else None


@cache
def known_names() -> dict[str, str]:
    """The common names of objects, by apgcode. They are LifeWiki's."""
    names: dict[str, str] = json.loads(Path(__file__).with_name("names.json").read_bytes())
    return names


def _loadable_phases(cycle: Cycle, advance: Advancer) -> list[Pattern]:
    """A code loads at generation 0, so under an alternating rule only even phases will do."""
    phase_count = dynamics_of(cycle.start.rule).phase_count
    return [phase for phase in cycle.phases(advance) if phase.generation % phase_count == 0]


def _fits_a_census(pattern: Pattern) -> bool:
    _, _, width, height = box_of(pattern)
    return (width + 2) * (height + 2) <= _CENSUS_AREA


def _best_spelling(phases: list[Pattern]) -> str:
    dynamics = dynamics_of(phases[0].rule)
    codes = (
        code
        for phase in phases
        for code in spellings(
            _layers(phase), origin_of(phase), dynamics.symmetries, dynamics.lattice.is_chequered
        )
    )
    return min(codes, key=lambda code: (len(code), code))


def _layers(pattern: Pattern) -> Sequence[Tree]:
    """The sets of cells that a code spells one after another. The last is never empty."""
    planes = planes_of(pattern)
    if len(planes) == 1:
        return planes
    bits, by_state = layer_bits(pattern.rule.states), plane_ops.by_state(planes)
    layers = (Tree(),) * max(bits[state] for state in by_state).bit_length()
    for state, cells in by_state.items():
        layers = plane_ops.painted(layers, cells, bits[state])
    return layers


def _kind(cycle: Cycle) -> str:
    if any(cycle.displacement):
        return f"q{cycle.period}"
    return f"p{cycle.period}" if cycle.period > 1 else f"s{cycle.start.population}"
