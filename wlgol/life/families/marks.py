"""History, Super and Investigator: a two-state rule, with further states that mark its cells."""

import re
from collections.abc import Hashable
from functools import cached_property

from wlgol.errors import RuleError
from wlgol.life import planes as plane_ops
from wlgol.life.dynamics import (
    THEME_CELL,
    THEME_TRAIL,
    Dynamics,
    HashLifeStepper,
    Planes,
    TileStepper,
)
from wlgol.life.families.grids import parse_grid, spell_grid
from wlgol.life.families.life_like import StateFamily, StateRule, against_empty_background
from wlgol.life.families.life_like_notations import parse_transitions
from wlgol.life.families.neighbourhoods import Shape, is_symmetric
from wlgol.life.orientation import HEXAGONAL, SQUARE, Lattice, Orientation
from wlgol.life.rule_names import named_rule
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Grid

MARKED_ALIVE = 3
_WALL = 6

# The name and the colour of each state. The hues are those that Golly's users know.
_HISTORY = (
    ("dead", 0x000000),
    ("alive", THEME_CELL),
    ("was alive", THEME_TRAIL),
    ("marked alive", 0xFFFFFF),
    ("marked dead", 0xD94A45),
    ("alive at the start", 0xF0C93C),
    ("wall", 0x606060),
)
_SUPER = (
    *_HISTORY[:3],
    ("marked alive", 0xFFD8FF),
    *_HISTORY[4:],
    ("second mark, alive", 0xFF69B4),
    ("second mark, dead", 0x800080),
    ("first trail, alive", 0x00BFFF),
    ("first trail, dead", 0x004080),
    ("second trail, alive", 0x40E0D0),
    ("second trail, dead", 0x008040),
    ("no trail 1", 0xFFFFFF),
    ("brief label", 0xFF6347),
    ("no trail 2", 0xFA8072),
    ("fading label", 0xDB7093),
    ("no trail 3", 0xFFA500),
    ("cycling label 1", 0xF5DEB3),
    ("no trail 4", 0x00FFFF),
    ("cycling label 2", 0xC0C0C0),
    ("no trail 5", 0xC0FF80),
    ("cycling label 3", 0xFFB6C1),
    ("no trail 6", 0x00FF7F),
    ("hidden label", 0x010101),
    ("no trail 7", 0xFF007F),
)
_INVESTIGATOR = (
    ("dead", 0x000000),
    ("alive", THEME_CELL),
    ("on, kills", 0x00C0FE),
    ("off, kills", 0xFE0000),
    ("always on", 0xFEFEFE),
    ("always off", 0x4B4B4B),
    ("blinking on, kills", 0xEF29FE),
    ("blinking off, kills", 0x400080),
    ("on, forces births", 0xFEE600),
    ("off, forces births", 0x968000),
    ("blinking on", 0x82C800),
    ("blinking off", 0x007828),
    ("blinking on, forces births", 0xFE8C00),
    ("blinking off, forces births", 0x8C4600),
    ("flips its neighbours", 0x0000FE),
    ("on, starts no births", 0xC0C0C0),
    ("on, kills, starts no births", 0x808080),
    ("on to dead cells", 0xFE708C),
    ("on to live cells", 0xAE00A8),
    ("blinking, on to dead cells", 0x00987F),
    ("blinking, on to live cells", 0x00493B),
)
_STATES: dict[StateFamily, tuple[tuple[str, int], ...]] = {
    "History": _HISTORY,
    "Super": _SUPER,
    "Investigator": _INVESTIGATOR,
}


class Annotated(Dynamics):
    """Any of the three. The transitions are in kernels/marks.h, and in words in docs/rules.md."""

    def __init__(self, table: bytes, family: StateFamily, shape: Shape, grid: Grid | None) -> None:
        self.states, self.grid = len(_STATES[family]), grid
        self.state_rule = StateRule(table, self.states, family, shape.mask)
        self._shape = shape

    def identity(self) -> Hashable:
        return self.state_rule

    @property
    def colours(self) -> tuple[int, ...]:
        return tuple(colour for _, colour in _STATES[self.state_rule.family])

    def state_name(self, state: int) -> str:
        return _STATES[self.state_rule.family][state][0]

    @property
    def lattice(self) -> Lattice:
        return HEXAGONAL if self._shape.suffix == "H" else SQUARE

    @cached_property
    def symmetries(self) -> tuple[Orientation, ...]:
        """The marks have every symmetry of the lattice, so the base rule decides."""
        table = self.state_rule.table
        return tuple(each for each in self.lattice.orientations if is_symmetric(table, each))

    def tile_stepper(self, threads: int) -> TileStepper:
        from wlgol._life import TileEngine
        from wlgol.kernels._tile_kernel import BitKernel

        return TileEngine(BitKernel([self.state_rule]), self.grid, threads)

    def hashlife_stepper(self, threads: int) -> HashLifeStepper:
        from wlgol.hashlife._hashlife import StateHashLife

        return StateHashLife(self.state_rule, threads)


class Marked(Annotated):
    """History and Super. The odd states are alive, so plane 0 follows the base rule."""

    def live_cells(self, planes: Planes) -> Tree:
        return planes[0]

    def walls(self, planes: Planes) -> Planes:
        return plane_ops.intersection(planes, (plane_ops.in_state(planes, _WALL),))

    def converted(self, planes: Planes, target: Dynamics) -> Planes:
        """A live cell stays alive, even if its mark has no place under the other rule."""
        # A user's table may well be an extension of History, so it gets the states as they are.
        keeps_marks = target.has_marks or target.text is not None
        _, *marks = super().converted(planes if keeps_marks else planes[:1], target)
        return planes[0], *marks

    def overlapped(self, first: Planes, second: Planes) -> tuple[Planes, Planes]:
        """A dead mark gives way to a live cell, so live cells combine as under the base rule."""
        return (
            plane_ops.difference(first, (second[0] - first[0],)),
            plane_ops.difference(second, (first[0] - second[0],)),
        )


def parse(stem: str, suffix: str) -> tuple[str, Annotated] | None:
    match = re.fullmatch(rf"(.+?)({'|'.join(_STATES)})", stem, re.IGNORECASE)
    base = match and parse_transitions(named_rule(match[1]) or match[1])
    if not (match and base):
        return None
    family = next(name for name in _STATES if name.lower() == match[2].lower())
    if base.is_generations or base.spelling.startswith("W"):
        raise RuleError(f"{family} needs a two-state rule in B/S or MAP notation")
    tables = against_empty_background(base.table)
    if len(tables) > 1:
        raise RuleError(f"{family} with B0 needs S{base.shape.size} too")
    grid = parse_grid(suffix) if suffix else None
    name = "Life" if base.spelling == "B3/S23" else base.spelling
    if family == "Investigator":  # its other states act on the cells, so they are no mere marks
        dynamics = Annotated(tables[0], family, base.shape, grid)
    else:
        dynamics = Marked(tables[0], family, base.shape, grid)
        dynamics.base_notation = base.spelling
    return name + family + spell_grid(grid), dynamics
